import { largestPage, paginate } from '../platform/paging.ts';
import { Dispatcher } from '../tools/dispatch.ts';
import type { Context } from '../tools/operation.ts';
import { type Exchange, stringParam } from './exchange.ts';

export function contextOf(exchange: Exchange): Context {
  return exchange.connection.project.use(Dispatcher).context(exchange);
}

/** The requested page of one of the protocol's lists, under the result key `name`. */
export function listPage({ params }: Exchange, name: string, entries: object[]): object {
  const cursor = params.cursor ? stringParam(params, 'cursor') : undefined;
  const page = paginate(entries, { cursor, characters: largestPage }, (entry) => entry);
  return { [name]: page.items, nextCursor: page.next_cursor };
}
