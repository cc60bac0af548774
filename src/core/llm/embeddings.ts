import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { withRetries } from './attempts.ts';
import { parseChoice } from './choice.ts';
import { apiProvider, configurationOf } from './configuration.ts';
import type { CallOptions, Settlement } from './exchange.ts';
import { ProviderFailure } from './failure.ts';
import { assumingShape, readObject, send } from './http.ts';
import { priceOf, settlementOf, worstCaseOf } from './prices.ts';
import { type ApiProvider, isApi } from './providers.ts';
import { noProvider } from './selection.ts';
import { type ApiId, providerIds } from './settings.ts';
import { geminiModel } from './wires/gemini.ts';
import { usageFrom } from './wires/wire.ts';

interface EmbeddingReply {
  data: { index: number; embedding: number[] }[];
  embeddings: { values: number[] }[];
  usage?: { prompt_tokens?: number };
}

interface EmbeddingWire {
  path(model: string): string;
  body(model: string, texts: string[]): object;
  vectors(reply: EmbeddingReply): number[][];
}

const openAiLike: EmbeddingWire = {
  path: () => '/embeddings',
  body: (model, input) => ({ model, input, encoding_format: 'float' }),
  vectors: ({ data }) => data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding),
};

const wires: Partial<Record<ApiId, EmbeddingWire>> = {
  openai: openAiLike,
  local: openAiLike,
  gemini: {
    path: (model) => `/${geminiModel(model)}:batchEmbedContents`,
    body: (model, texts) => ({
      requests: texts.map((text) => ({
        model: geminiModel(model),
        content: { role: 'user', parts: [{ text }] },
      })),
    }),
    vectors: ({ embeddings }) => embeddings.map(({ values }) => values),
  },
};

/** The model that the user set for embeddings, if any. The project's file has no say, even in the provider. */
export function embeddingProvider(project: Project): ApiProvider | undefined {
  const name = project.settings.llm.embedding_model?.trim();
  if (!name) return undefined;

  const { provider: main } = project.usersOwnSettings.llm;
  const namesProvider = providerIds.some((id) => name.toLowerCase().startsWith(`${id}:`));
  const choice = namesProvider ? name : main && `${main}:${name}`;
  const { id, model = '' } = choice ? parseChoice(choice, 'llm.embedding_model') : {};

  if (!id || !isApi(id) || !wires[id]) {
    throw new FoundryError(
      'INVALID_SETTINGS',
      id ? `${id} has no embeddings.` : 'llm.embedding_model does not say whose model it is.',
      `Write llm.embedding_model as ID:MODEL, where ID is one of ${Object.keys(wires).join(', ')}.`,
    );
  }

  // This setting names the provider for embeddings alone, and does not add it to those that get code.
  const provider = apiProvider(project, id, true);
  const { obstacle } = configurationOf(project);
  if (!provider || obstacle) throw noProvider(obstacle ?? `${id} has no key.`, id);
  return { ...provider, model };
}

/** A vector for each text, all of one length, from one request. */
export async function embed(
  project: Project,
  provider: ApiProvider,
  texts: string[],
  options: CallOptions,
): Promise<number[][]> {
  const wire = wires[provider.id] as EmbeddingWire;
  const body = JSON.stringify(wire.body(provider.model, texts));
  const price = priceOf(project, provider);

  const attempt = async (signal: AbortSignal): Promise<{ vectors: number[][]; settlement: Settlement }> => {
    const response = await send(project, provider, { path: wire.path(provider.model), body, signal });
    const reply = (await readObject(provider, response)) as unknown as EmbeddingReply;
    const vectors = assumingShape(provider, () => wire.vectors(reply));

    const isSound = (vector: number[]): boolean =>
      Array.isArray(vector) &&
      vector.length > 0 &&
      vector.length === vectors[0]?.length &&
      vector.every(Number.isFinite);
    if (vectors.length !== texts.length || !vectors.every(isSound)) {
      throw new ProviderFailure(provider.id, 'malformed', 'did not send one vector of numbers for each text');
    }

    const usage = usageFrom({ input: reply.usage?.prompt_tokens, output: 0 });
    return { vectors, settlement: settlementOf(price, usage) };
  };

  const worstCase = worstCaseOf(price, Buffer.byteLength(body), 0);
  const errand = { worstCase, timeout: project.settings.llm.timeout, attempt };
  return (await withRetries(project, provider, errand, options)).vectors;
}
