import { FoundryError } from '../../platform/errors.ts';
import { maskText } from '../../platform/secrets.ts';
import type { Project } from '../project.ts';
import { agentDelivery } from './agents/delivery.ts';
import { valueIn } from './answer-value.ts';
import { apiDelivery } from './api-delivery.ts';
import { withRetries } from './attempts.ts';
import type { Delivery } from './delivery.ts';
import type { Answer, CallOptions, Message, ModelRequest } from './exchange.ts';
import { ProviderFailure } from './failure.ts';
import { providerKeys } from './keys.ts';
import type { Provider } from './providers.ts';
import { noProvider } from './selection.ts';

function withoutKeys(message: Message, keys: string[]): Message {
  if (message.role !== 'tool') return { ...message, text: maskText(message.text, keys) };
  return {
    ...message,
    results: message.results.map((each) => ({ ...each, text: maskText(each.text, keys) })),
  };
}

/** Makes a request ready for a provider, without sending it. */
export function deliveryFor(project: Project, provider: Provider, request: ModelRequest): Delivery {
  const keys = providerKeys(project);
  const safe = {
    ...request,
    system: request.system && maskText(request.system, keys),
    messages: request.messages.map((message) => withoutKeys(message, keys)),
  };
  return provider.kind === 'api'
    ? apiDelivery(project, provider, safe)
    : agentDelivery(project, provider, safe);
}

async function askOne<Value>(
  project: Project,
  provider: Provider,
  request: ModelRequest<Value>,
  options: CallOptions,
): Promise<Answer<Value>> {
  const { worstCase, notes, attempt } = deliveryFor(project, provider, request);
  const timeout = request.timeout ?? project.settings.llm.timeout;
  for (const note of notes) options.onNote?.(note);

  const errand = { worstCase, timeout, attempt: (signal: AbortSignal) => attempt(signal, options.onText) };
  const { message, usage, cost } = await withRetries(project, provider, errand, options);
  const text = maskText(message.text, providerKeys(project));
  const isFinal = message.toolCalls.length === 0;
  if (isFinal && text.trim() === '')
    throw new ProviderFailure(provider.id, 'unusable', 'gave an empty answer');

  const value = isFinal && request.schema ? valueIn(provider, request.schema, text) : undefined;
  return { provider: provider.id, model: provider.model, message: { ...message, text }, value, usage, cost };
}

function canServe({ kind }: Provider, { tools, workspace }: ModelRequest): boolean {
  return kind === 'agent' ? !tools?.length : workspace?.mode !== 'workspace-write';
}

/**
 * The first usable answer from `providers`, which come from `chooseProviders`, tried in order.
 * The providers' keys are masked in the request. Any other credential is the caller's to leave out.
 */
export async function ask<Value>(
  project: Project,
  providers: Provider[],
  request: ModelRequest<Value>,
  options: CallOptions,
): Promise<Answer<Value>> {
  const failures: ProviderFailure[] = [];

  for (const provider of providers.filter((each) => canServe(each, request))) {
    if (failures.length > 0) options.onNote?.(`Trying ${provider.id}, because ${failures.at(-1)?.message}`);

    try {
      return await askOne(project, provider, request, options);
    } catch (error) {
      if (!(error instanceof ProviderFailure)) throw error;
      failures.push(error);
    }
  }

  const [first] = failures;
  if (!first)
    throw noProvider('Tool calls need an HTTP provider, and editing a workspace needs an agent CLI.');
  if (failures.length === 1) throw first;

  const message = `Every provider failed. ${failures.map((failure) => failure.message).join(' ')}`;
  throw new FoundryError(first.code, message, first.remediation, {
    failures: failures.map(({ details }) => details),
  });
}
