import { linkTo, type Visit } from '../view.ts';

/** Starts a mission and opens it. What the server warned of goes along, in the history's entry. */
export async function startAndOpen({ api, signal }: Visit, path: string, body?: object): Promise<void> {
  const { mission_id, warnings } = await api.post<{ mission_id: string; warnings?: string[] }>(path, body);
  if (signal.aborted) return;

  history.pushState({ warnings }, '', linkTo('missions', mission_id));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function warningsAtStart(): string[] {
  return history.state?.warnings ?? [];
}
