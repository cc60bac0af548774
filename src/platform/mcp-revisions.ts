/* Revisions are dates, so they compare as text. Legacy ones hold a session; modern ones are stateless. */

export const newestLegacy = '2025-11-25';
export const newestModern = '2026-07-28';
export const legacyRevisions = ['2024-11-05', '2025-03-26', '2025-06-18', newestLegacy];
export const modernRevisions = [newestModern];

export const metaKey = (name: string): string => `io.modelcontextprotocol/${name}`;
