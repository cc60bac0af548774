import { randomBytes } from 'node:crypto';
import { tryParseJson } from '../../platform/json.ts';
import { isRecord } from '../../platform/schema.ts';
import { paragraphs } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { type Delivered, type Delivery, schemaInstruction, tokensIn } from './delivery.ts';
import { shownUrl } from './endpoints.ts';
import type { ModelRequest, ToolCall } from './exchange.ts';
import { ProviderFailure } from './failure.ts';
import { assumingShape, readEvents, readObject, send } from './http.ts';
import type { Price } from './models.ts';
import { costOf, priceOf, settlementOf, worstCaseOf } from './prices.ts';
import type { ApiProvider } from './providers.ts';
import { saying } from './vendor-errors.ts';
import { anthropic } from './wires/anthropic.ts';
import { chat } from './wires/chat.ts';
import { gemini } from './wires/gemini.ts';
import { isClosed } from './wires/output-schema.ts';
import { responses } from './wires/responses.ts';
import { madeUpId, type Wire, type WireReply, type WireRequest } from './wires/wire.ts';

const refusesToolsInChat = /^gpt-(?:5\.[6-9]|[6-9])/;
const usualAnswerTokens = 1_000;

const complaints = {
  truncated: 'stopped before the end of its answer',
  refused: 'refused to answer',
  unusable: 'gave no usable answer',
};

function wireFor({ id, model }: ApiProvider, { tools }: ModelRequest): Wire<object> {
  const openai = tools?.length && refusesToolsInChat.test(model) ? responses : chat;
  return { openai, anthropic, gemini, local: chat }[id] as Wire<object>;
}

function wireRequest(
  project: Project,
  provider: ApiProvider,
  request: ModelRequest,
  origin: string,
): WireRequest {
  const { system, messages, tools, schema } = request;
  const { max_tokens, temperature } = project.settings.llm;
  // A local server holds the model to the schema without showing it, and cannot do so beside tools.
  const isLocal = provider.id === 'local';
  const isEnforced = schema && isClosed(schema) && !(isLocal && tools?.length);
  const instruction = schema && (isLocal || !isEnforced) && schemaInstruction(schema);

  return {
    system: paragraphs(system, instruction) || undefined,
    messages: messages.map((message) =>
      message.role === 'assistant' && message.native?.origin !== origin
        ? { ...message, native: undefined }
        : message,
    ),
    tools: tools?.length ? tools : undefined,
    schema: isEnforced ? schema : undefined,
    maxTokens: request.maxTokens ?? max_tokens,
    temperature: request.temperature ?? temperature,
  };
}

function delivered(
  provider: ApiProvider,
  reply: WireReply,
  price: Price | undefined,
  origin: string,
): Delivered {
  const { text, calls, native, usage, ending, reason } = reply;
  if (!ending)
    throw new ProviderFailure(provider.id, 'interrupted', 'broke off before the end of its answer');

  const cost = usage ? costOf(price, usage) : 'unknown';
  const settlement = settlementOf(price, usage);
  if (ending !== 'done') {
    const complaint = `${complaints[ending]} (${saying(provider, reason)})`;
    throw new ProviderFailure(provider.id, ending, complaint, { settlement });
  }

  const toolCalls = calls.map(({ id, name, arguments: json }): ToolCall => {
    const args = tryParseJson(json || '{}');
    if (name && isRecord(args))
      return { id: id || madeUpId + randomBytes(8).toString('hex'), name, arguments: args };

    const complaint = `called a tool without a name or a JSON object of arguments: ${saying(provider, name)}`;
    throw new ProviderFailure(provider.id, 'unusable', complaint, { settlement });
  });

  return {
    message: { role: 'assistant', text, toolCalls, native: native && { origin, content: native } },
    usage,
    cost,
    settlement,
  };
}

export function apiDelivery(project: Project, provider: ApiProvider, request: ModelRequest): Delivery {
  const wire = wireFor(provider, request);
  const origin = `${wire.name} ${provider.model}`;
  const prepared = wireRequest(project, provider, request, origin);
  const path = wire.path(provider.model);
  const payload = JSON.stringify(wire.body(provider, prepared));
  const price = priceOf(project, provider);
  const output = Math.min(prepared.maxTokens, usualAnswerTokens);
  const dropsTemperature = provider.id === 'anthropic' && prepared.temperature !== undefined;

  return {
    destination: shownUrl(provider, path),
    payload,
    worstCase: worstCaseOf(price, Buffer.byteLength(payload), prepared.maxTokens),
    estimate: costOf(price, { input: tokensIn(payload), cacheRead: 0, cacheWrite: 0, output }),
    notes: dropsTemperature ? ["Anthropic's API takes no temperature, so none is sent."] : [],

    async attempt(signal, onText) {
      const response = await send(project, provider, { path, body: payload, signal });
      const events: object[] = [];
      const take = (arrived: object[]): void => {
        for (const event of arrived) events.push(event);
        onText?.(assumingShape(provider, () => arrived.map(wire.textOf).join('')));
      };

      if (response.headers.get('content-type')?.includes('event-stream')) {
        for await (const arrived of readEvents(provider, response)) take(arrived);
      } else {
        const whole = await readObject(provider, response);
        take(assumingShape(provider, () => wire.eventsOf(whole as never)));
      }
      return assumingShape(provider, () => delivered(provider, wire.reply(events), price, origin));
    },
  };
}
