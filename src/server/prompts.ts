import { FoundryError } from '../platform/errors.ts';
import { RpcError, rpcCodes } from '../platform/json-rpc.ts';
import { suggest } from '../platform/nearest.ts';
import { replyLimit } from '../platform/paging.ts';
import { object, optional, text } from '../platform/schema.ts';
import { quoted } from '../platform/text.ts';
import { coerce, SchemaViolation } from '../platform/validate.ts';
import type { Context } from '../tools/operation.ts';
import type { Prompt } from '../tools/toolset.ts';
import { type Exchange, objectParam, stringParam } from './exchange.ts';
import { contextOf, listPage } from './lists.ts';

/** Of two prompts with one name, the earlier toolset's is served, so a project's own comes first. */
async function allPrompts(context: Context): Promise<Prompt[]> {
  const lists = await Promise.all((await context.toolsets()).map(({ prompts }) => prompts?.(context) ?? []));
  const byName = new Map<string, Prompt>();

  for (const prompt of lists.flat()) if (!byName.has(prompt.name)) byName.set(prompt.name, prompt);
  return [...byName.values()];
}

export async function findPrompt(name: string, context: Context): Promise<Prompt> {
  const prompts = await allPrompts(context);
  const prompt = prompts.find((each) => each.name === name);
  if (prompt) return prompt;

  const names = prompts.map((each) => each.name);
  throw new FoundryError('NOT_FOUND', `There is no prompt ${quoted(name)}.`, suggest(name, names));
}

export async function listPrompts(exchange: Exchange): Promise<object> {
  return listPage(exchange, 'prompts', await allPrompts(contextOf(exchange)));
}

function valuesFor(prompt: Prompt, given: unknown): Record<string, string | undefined> {
  const shape = prompt.arguments.map(({ name, required }) => [name, required ? text() : optional(text())]);
  try {
    return coerce(object(Object.fromEntries(shape)), given) as Record<string, string | undefined>;
  } catch (error) {
    throw error instanceof SchemaViolation ? new RpcError(rpcCodes.invalidParams, error.message) : error;
  }
}

export async function getPrompt(exchange: Exchange): Promise<object> {
  const context = contextOf(exchange);
  const prompt = await findPrompt(stringParam(exchange.params, 'name'), context);
  const text = await prompt.render(valuesFor(prompt, objectParam(exchange.params, 'arguments')), context);

  if (text.length > replyLimit) {
    const message = `The prompt has ${text.length} characters; the limit is ${replyLimit}.`;
    throw new FoundryError('LIMIT_EXCEEDED', message, 'Shorten the prompt or its arguments.');
  }
  return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
