import { FoundryError } from '../../../platform/errors.ts';
import type { Call } from '../../call.ts';
import { embed } from '../../llm/embeddings.ts';
import { type ApiProvider, labelOf } from '../../llm/providers.ts';
import type { Project } from '../../project.ts';
import { credentialMasker } from '../../secrets.ts';
import type { Entity } from '../entity.ts';
import { longestPassage, passagesOf } from './passages.ts';
import { contentKey, VectorCache } from './vector-cache.ts';
import { cosine, quantize, type Vector } from './vectors.ts';

export interface Scored {
  entity: Entity;
  similarity: number;
}

const batchSize = 96;
const parallelBatches = 4;
const mostQueries = 200;

/** How long a search waits for the provider. What has begun goes on, and a later search gains by it. */
const patienceMs = 10_000;

/** Embeds memory when a search needs it. Writes never come here, so they never wait for a provider. */
export class DenseSearch {
  private readonly closed = new AbortController();
  private readonly keys = new WeakMap<Entity, string[]>();
  private readonly queries = new Map<string, Vector>();
  private readonly caches = new Map<string, VectorCache>();
  private readonly masked: (text: string) => string;
  private turn: Promise<unknown> = Promise.resolve();
  private missing = 0;

  constructor(private readonly project: Project) {
    this.masked = credentialMasker(project);
  }

  /** Every entity by its nearest passage, best first. It throws if any could not be embedded in time. */
  async rank(provider: ApiProvider, entities: Entity[], query: string, call: Call): Promise<Scored[]> {
    const ranking = this.embedAndRank(provider, entities, query);
    const seconds = Math.min(patienceMs / 1_000, this.project.settings.jobs.answer_within);
    let timer: NodeJS.Timeout | undefined;

    const outOfPatience = new Promise<never>((_, reject) => {
      const stop = (): void => {
        const state =
          this.missing > 0 ? `is still embedding ${this.missing} passages` : 'has not answered yet';
        reject(new FoundryError('TIMEOUT', `${labelOf(provider)} ${state}.`, 'Search again soon.'));
      };
      call.signal.addEventListener('abort', stop);
      if (!call.waitsToEnd) timer = setTimeout(stop, seconds * 1_000);
    });
    return Promise.race([ranking, outOfPatience]).finally(() => clearTimeout(timer));
  }

  async close(): Promise<void> {
    this.closed.abort();
    await this.turn;
  }

  private async embedAndRank(provider: ApiProvider, entities: Entity[], query: string): Promise<Scored[]> {
    const model = `${labelOf(provider)} ${provider.baseUrl}`;
    const target = await this.queryVector(provider, model, query);
    const name = `${model} ${target.values.length}`;
    const cache = this.caches.get(name) ?? new VectorCache(this.project, model, target.values.length);
    this.caches.set(name, cache);

    // Searches take turns, so that no passage is paid for twice.
    const ranking = this.turn.then(async () => {
      await this.fill(provider, cache, entities);
      const nearness = (best: number, key: string): number =>
        Math.max(best, cosine(target, cache.get(key) as Vector));
      const scored = entities.map((entity) => ({
        entity,
        similarity: this.keysOf(entity).reduce(nearness, -1),
      }));
      return scored.sort((a, b) => b.similarity - a.similarity);
    });
    this.turn = ranking.catch(() => {});
    return ranking;
  }

  private async queryVector(provider: ApiProvider, model: string, query: string): Promise<Vector> {
    const text = this.masked(query).slice(0, longestPassage).toWellFormed();
    const key = `${model} ${text}`;
    const known = this.queries.get(key);
    if (known) return known;

    const [numbers = []] = await embed(this.project, provider, [text], { signal: this.closed.signal });
    if (this.queries.size >= mostQueries) this.queries.clear();
    return this.queries.set(key, quantize(numbers)).get(key) as Vector;
  }

  private keysOf(entity: Entity): string[] {
    const keys = this.keys.get(entity) ?? passagesOf(entity, this.masked).map(contentKey);
    this.keys.set(entity, keys);
    return keys;
  }

  private async fill(provider: ApiProvider, cache: VectorCache, entities: Entity[]): Promise<void> {
    const isLacking = (entity: Entity): boolean => this.keysOf(entity).some((key) => !cache.get(key));
    if (!entities.some(isLacking)) return;

    cache.refresh();
    const passages = entities.filter(isLacking).flatMap((entity) => passagesOf(entity, this.masked));
    const queue = [...new Map(passages.map((text) => [contentKey(text), text]))].filter(
      ([key]) => !cache.get(key),
    );
    this.missing = queue.length;

    const work = async (): Promise<void> => {
      for (let batch = queue.splice(-batchSize); batch.length > 0; batch = queue.splice(-batchSize)) {
        const texts = batch.map(([, text]) => text);
        const vectors = await embed(this.project, provider, texts, { signal: this.closed.signal });
        if (vectors[0]?.length !== cache.dimensions) throw this.changedDimensions(provider);

        cache.add(batch.map(([key], index) => [key, quantize(vectors[index] as number[])]));
        this.missing -= batch.length;
      }
    };

    const failures: unknown[] = [];
    const stopAll = (error: unknown): void => {
      failures.push(error);
      queue.length = 0;
    };
    await Promise.all(Array.from({ length: parallelBatches }, () => work().catch(stopAll)));
    this.missing = 0;
    if (failures.length > 0) throw failures[0];

    cache.compact(() => entities.flatMap((entity) => this.keysOf(entity)));
  }

  private changedDimensions(provider: ApiProvider): FoundryError {
    this.queries.clear();
    return new FoundryError(
      'AI_INVALID_RESPONSE',
      `${labelOf(provider)} changed the length of its vectors.`,
      'Search again.',
    );
  }
}
