import type { IncomingMessage, ServerResponse } from 'node:http';
import { product } from '../core/product.ts';
import type { Project } from '../core/project.ts';
import { type ErrorCode, FoundryError, toFoundryError } from '../platform/errors.ts';
import { type Access, requireOwnSite, requireToken } from './access.ts';
import { answerApi } from './api.ts';
import { environmentKeys, keysOf } from './keys.ts';
import { pageFile } from './page-files.ts';
import type { Answer } from './route.ts';
import { send } from './send.ts';

const statusByCode: Partial<Record<ErrorCode, number>> = {
  UNAUTHORIZED: 401,
  OUTSIDE_PROJECT: 403,
  METHOD_NOT_ALLOWED: 405,
  LIMIT_EXCEEDED: 413,
};

const statusByType: Record<string, number> = {
  validation: 400,
  authorization: 403,
  not_found: 404,
  conflict: 409,
  rate_limit: 429,
  ai_provider: 503,
  unavailable: 503,
};

function refusal(
  response: ServerResponse,
  { code, type, message, remediation, details }: FoundryError,
): Answer {
  if (code === 'UNAUTHORIZED') response.setHeader('WWW-Authenticate', 'Bearer');
  if (code === 'METHOD_NOT_ALLOWED') response.setHeader('Allow', String(details.allow));
  // The rest of the body was not read.
  if (code === 'LIMIT_EXCEEDED') response.setHeader('Connection', 'close');

  return {
    status: statusByCode[code] ?? statusByType[type] ?? 500,
    data: { error: { code, message, remediation } },
  };
}

function urlOf({ url = '' }: IncomingMessage): URL {
  if (url.startsWith('/')) return new URL(`http://localhost${url}`);
  throw new FoundryError('VALIDATION_ERROR', 'The request does not name a path.', 'This server is no proxy.');
}

export async function respond(
  project: Project,
  access: Access,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  let keys: string[] = [];

  try {
    requireOwnSite(access, request);
    const url = urlOf(request);
    let answer: Answer;

    if (/^\/api(\/|$)/.test(url.pathname)) {
      requireToken(access, request);
      // In two steps, because the second throws while a settings file is broken.
      keys = environmentKeys(project);
      keys = keysOf(project);
      answer = await answerApi(project, request, url, gone.signal);
    } else if (request.method !== 'GET' && request.method !== 'HEAD') {
      const message = `Only /api takes ${request.method}.`;
      throw new FoundryError('METHOD_NOT_ALLOWED', message, 'Start the path with /api.', {
        allow: 'GET, HEAD',
      });
    } else if (url.pathname === '/health') {
      answer = { data: { status: 'ok', version: product.version } };
    } else {
      answer = pageFile(url.pathname);
    }
    await send(response, answer, keys, gone.signal);
  } catch (error) {
    if (gone.signal.aborted) return;

    const failure = toFoundryError(error);
    if (response.headersSent) response.destroy();
    else await send(response, refusal(response, failure), keys, gone.signal);
  }
}
