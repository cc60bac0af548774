import { type Params, RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { matchTemplate } from '../platform/uri-template.ts';
import type { Context } from '../tools/operation.ts';
import { type Exchange, objectParam, stringParam } from './exchange.ts';
import { contextOf } from './lists.ts';
import { findPrompt } from './prompts.ts';
import { resourceKinds } from './resources.ts';

const mostValues = 100;

async function candidates(reference: Params, argument: string, context: Context): Promise<string[]> {
  if (reference.type === 'ref/prompt') {
    const prompt = await findPrompt(stringParam(reference, 'name'), context);
    return prompt.arguments.find(({ name }) => name === argument)?.complete?.(context) ?? [];
  }

  const kind = (await resourceKinds(context)).find(({ uri }) => uri === reference.uri);
  if (!kind) throw new RpcError(rpcCodes.invalidParams, 'ref names no prompt or resource template.');

  const entries = (await kind.list?.(context)) ?? [];
  return [...new Set(entries.flatMap(({ uri }) => matchTemplate(kind.uri, uri)?.[argument] ?? []))];
}

export async function complete(exchange: Exchange): Promise<object> {
  const argument = objectParam(exchange.params, 'argument');
  const typed = stringParam(argument, 'value').toLowerCase();
  const all = await candidates(
    objectParam(exchange.params, 'ref'),
    stringParam(argument, 'name'),
    contextOf(exchange),
  );

  const position = (value: string): number => value.toLowerCase().indexOf(typed);
  const values = all.filter((value) => position(value) >= 0).sort((a, b) => position(a) - position(b));
  return {
    completion: {
      values: values.slice(0, mostValues),
      total: values.length,
      hasMore: values.length > mostValues,
    },
  };
}
