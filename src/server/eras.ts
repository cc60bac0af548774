import { product } from '../core/product.ts';
import { type Params, RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { legacyRevisions, metaKey, modernRevisions, newestLegacy } from '../platform/mcp-revisions.ts';
import { isRecord } from '../platform/schema.ts';
import { quoted } from '../platform/text.ts';

const unsupportedRevision = -32022;
const revisionKey = metaKey('protocolVersion');
const capabilitiesKey = metaKey('clientCapabilities');
const serverMeta = { [metaKey('serverInfo')]: product };

/** What is known of the client that made a request. */
export interface Peer {
  revision: string;
  modern: boolean;
  capabilities: Params;
}

export function legacyPeer({ protocolVersion, capabilities }: Params): Peer {
  return {
    revision: legacyRevisions.find((revision) => revision === protocolVersion) ?? newestLegacy,
    modern: false,
    capabilities: isRecord(capabilities) ? capabilities : {},
  };
}

/** The client that a modern request describes, or undefined for a legacy request. */
export function modernPeer({ _meta: meta }: Params): Peer | undefined {
  if (!isRecord(meta) || !(revisionKey in meta)) return undefined;

  const { [revisionKey]: revision, [capabilitiesKey]: capabilities } = meta;
  if (typeof revision !== 'string' || !isRecord(capabilities)) {
    throw new RpcError(rpcCodes.invalidParams, `_meta needs ${revisionKey} and ${capabilitiesKey}.`);
  }
  if (!modernRevisions.includes(revision)) {
    const data = { supported: modernRevisions, requested: revision };
    throw new RpcError(unsupportedRevision, `Protocol version ${quoted(revision)} is not supported.`, data);
  }
  return { revision, modern: true, capabilities };
}

export function modernResult(result: object, cacheable: boolean): object {
  const caching = cacheable ? { ttlMs: 0, cacheScope: 'private' } : undefined;
  return { resultType: 'complete', ...result, ...caching, _meta: serverMeta };
}
