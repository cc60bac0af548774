import { FoundryError } from '../platform/errors.ts';
import { readBytes } from '../platform/files.ts';
import { RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { largestPage } from '../platform/paging.ts';
import { quoted } from '../platform/text.ts';
import { textPage } from '../platform/text-page.ts';
import { matchTemplate } from '../platform/uri-template.ts';
import type { Context } from '../tools/operation.ts';
import type { ResourceContent, ResourceKind } from '../tools/toolset.ts';
import { type Exchange, stringParam } from './exchange.ts';
import { contextOf, listPage } from './lists.ts';

const legacyNotFound = -32002;

export async function resourceKinds(context: Context): Promise<ResourceKind[]> {
  return (await context.toolsets()).flatMap(({ resources = [] }) => resources);
}

function isTemplate({ uri }: ResourceKind): boolean {
  return uri.includes('{');
}

function typeOf({ mimeType }: ResourceKind, uri: string): string {
  return typeof mimeType === 'string' ? mimeType : mimeType(uri);
}

export async function listResources(exchange: Exchange): Promise<object> {
  const context = contextOf(exchange);
  const lists = (await resourceKinds(context)).map(async (kind) => {
    const { uri, name, description } = kind;
    const entries = isTemplate(kind) ? ((await kind.list?.(context)) ?? []) : [{ uri, name, description }];
    return entries.map((entry) => ({ ...entry, mimeType: typeOf(kind, entry.uri) }));
  });
  return listPage(exchange, 'resources', (await Promise.all(lists)).flat());
}

export async function listTemplates(exchange: Exchange): Promise<object> {
  const templates = (await resourceKinds(contextOf(exchange)))
    .filter(isTemplate)
    .map(({ uri, name, description, mimeType }) => ({
      uriTemplate: uri,
      name,
      description,
      mimeType: typeof mimeType === 'string' ? mimeType : undefined,
    }));
  return listPage(exchange, 'resourceTemplates', templates);
}

function pageOf(content: ResourceContent, address: string, offset: number): string {
  const read = (length: number): Buffer =>
    typeof content === 'string'
      ? Buffer.from(content).subarray(offset, offset + length)
      : readBytes(content.file, offset, length);

  const { text, next } = textPage(read, offset, largestPage);
  return next === undefined ? text : `${text}\n[Continues at ${address}?offset=${next}]`;
}

export async function readResource(exchange: Exchange): Promise<object> {
  const context = contextOf(exchange);
  const uri = stringParam(exchange.params, 'uri');
  const [address = uri, offset = '0'] = uri.split(/\?offset=(\d{1,15})$/);
  let why = `There is no resource ${quoted(uri)}.`;

  for (const kind of await resourceKinds(context)) {
    const variables = matchTemplate(kind.uri, address);
    try {
      const content = variables && (await kind.read(variables, context));
      if (content === undefined) continue;

      const text = pageOf(content, address, Number(offset));
      return { contents: [{ uri, mimeType: typeOf(kind, address), text }] };
    } catch (error) {
      if (
        !(error instanceof FoundryError && (error.type === 'not_found' || error.code === 'OUTSIDE_PROJECT'))
      ) {
        throw error;
      }
      why = error.prose;
    }
  }
  throw new RpcError(exchange.peer.modern ? rpcCodes.invalidParams : legacyNotFound, why, { uri });
}
