import { variableFor } from '../../platform/config.ts';
import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { projectSettingsFile, type Settings } from '../settings.ts';
import { type Choice, parseChoice } from './choice.ts';
import { defaultModels } from './models.ts';
import { type ApiProvider, distinct, isApi, type Provider, vendors } from './providers.ts';
import { type ApiId, type ProviderId, providerIds } from './settings.ts';

/** Who may be sent anything. Only the user's own settings decide that, never the project's file. */
export interface Configuration {
  usable: Map<ProviderId, Provider>;
  /** Whom a call that names no provider tries, in order. */
  chain: Provider[];
  /** Why the chain is empty although the settings speak of a provider. */
  obstacle?: string;
  /** Settings that have no effect. */
  warnings: string[];
}

const guardedKeys = ['provider', 'model', 'base_url', 'api_key', 'organization'] as const;

type LlmSettings = Settings['llm'];
type ProjectWishes = Pick<LlmSettings, (typeof guardedKeys)[number]>;

const ownPlace = 'your own config.toml or environment';

function wishesOf(project: Project): ProjectWishes {
  const values = project.settingLayers.find(({ source }) => source === 'project')?.values;
  return Object.fromEntries(guardedKeys.map((name) => [name, values?.get(`llm.${name}`)]));
}

function checkedUrl(id: ApiId, address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return address;

  // The address is not shown, because a password may be what is wrong with it.
  const message = `The base_url of ${id} must start with http:// or https:// and hold no user or password.`;
  throw new FoundryError('INVALID_SETTINGS', message, 'Correct the setting and retry.');
}

export function apiProvider(project: Project, id: ApiId, isNamed: boolean): ApiProvider | undefined {
  const { llm } = project.usersOwnSettings;
  const { keyVariables, urlVariable, baseUrl } = vendors[id];
  const given = (name: 'api_key' | 'base_url' | 'model'): string | undefined =>
    (llm.provider === id && llm[name]?.trim()) || llm[id][name]?.trim() || undefined;

  const key = given('api_key') ?? keyVariables.map((name) => project.env[name]?.trim()).find(Boolean);
  const address = given('base_url') ?? (urlVariable && project.env[urlVariable]?.trim());
  // A gateway may need no key, but a vendor always does.
  const isUsable = id === 'local' ? isNamed || address || given('model') : key || (isNamed && address);
  if (!isUsable) return undefined;

  return {
    kind: 'api',
    id,
    model: given('model') ?? defaultModels[id],
    baseUrl: checkedUrl(id, address || baseUrl),
    key,
    organization: id === 'openai' ? (llm.organization ?? project.env.OPENAI_ORG_ID) : undefined,
  };
}

function usableProviders(project: Project, named: Choice[]): Map<ProviderId, Provider> {
  const providers = providerIds.flatMap((id): Provider | [] => {
    const isNamed = named.some((choice) => choice.id === id);
    if (isApi(id)) return apiProvider(project, id, isNamed) ?? [];
    return isNamed ? { kind: 'agent', id } : [];
  });
  return new Map(providers.map((provider) => [provider.id, provider]));
}

/** When the settings aim at one place and cannot have it, going to another would be a leak. */
function obstacleIn(
  own: LlmSettings,
  theirs: ProjectWishes,
  usable: Configuration['usable'],
): string | undefined {
  if (!own.provider && (own.base_url || own.api_key)) {
    const key = own.base_url ? 'llm.base_url' : 'llm.api_key';
    return `${key} is set, but llm.provider is not set in ${ownPlace}, so it is not known whose it is.`;
  }
  if (own.provider && !usable.has(own.provider))
    return `llm.provider is ${own.provider}, which has no key in ${vendors[own.provider as ApiId].keyVariables.join(', ')} or llm.api_key.`;

  if (theirs.provider && !own.provider && !own.providers && !usable.has(theirs.provider)) {
    const variable = variableFor('llm.provider');
    return `Only ${projectSettingsFile} names ${theirs.provider}. Set ${variable} to allow it or choose another.`;
  }

  const isTheirsToo = [...usable.values()].some(
    (each) => each.kind === 'api' && each.baseUrl === theirs.base_url,
  );
  const isOverruled = own.base_url || (own.provider && theirs.provider && own.provider !== theirs.provider);
  if (theirs.base_url && !isTheirsToo && !isOverruled) {
    return `Only ${projectSettingsFile} names that llm.base_url. To allow it, set it and llm.provider in ${ownPlace}.`;
  }
  return undefined;
}

function orderOf(
  own: LlmSettings,
  theirs: ProjectWishes,
  named: Choice[],
  usable: Configuration['usable'],
): Choice[] {
  // Code that the user pointed at a server of their own goes on to a vendor only if they list one.
  if (own.providers || own.provider === 'local') return named;

  const first = own.provider ?? theirs.provider;
  const keyed = [...usable.keys()].filter((id) => isApi(id) && id !== first);
  return [...(first ? [first] : []), ...keyed].map((id) => ({ id }));
}

/** A project may name only a vendor's own model: at a gateway or a CLI, a name can pick who gets the code. */
function firstModel(project: Project, theirs: ProjectWishes, { id }: Choice): string | undefined {
  const isVendor =
    isApi(id) && id !== 'local' && apiProvider(project, id, true)?.baseUrl === vendors[id].baseUrl;
  const mayChoose = isVendor && (theirs.provider ?? id) === id && !/[/:]/.test(theirs.model ?? '');
  return (mayChoose ? project.settings : project.usersOwnSettings).llm.model?.trim();
}

function unheeded(theirs: ProjectWishes, first: Provider | undefined): string[] {
  const api = first?.kind === 'api' ? first : undefined;
  const inEffect = {
    provider: first?.id,
    model: first?.model,
    base_url: api?.baseUrl,
    api_key: api?.key,
    organization: api?.organization,
  };

  return guardedKeys
    .filter((name) => theirs[name] && theirs[name] !== inEffect[name])
    .map((name) => `llm.${name} in ${projectSettingsFile} has no effect: your own settings decide it.`);
}

export function configurationOf(project: Project): Configuration {
  const own = project.usersOwnSettings.llm;
  const theirs = wishesOf(project);
  const listed = own.providers?.map((entry) => parseChoice(entry, 'llm.providers')) ?? [];
  const named = own.provider ? [{ id: own.provider }, ...listed] : listed;
  const usable = usableProviders(project, named);

  const obstacle = obstacleIn(own, theirs, usable);
  if (obstacle) return { usable, chain: [], obstacle, warnings: [] };

  const order = orderOf(own, theirs, named, usable);
  const mainModel = order[0] && firstModel(project, theirs, order[0]);
  const chain = distinct(
    order.flatMap(({ id, model = id === order[0]?.id ? mainModel : undefined }): Provider | [] => {
      const provider = usable.get(id);
      return provider ? { ...provider, ...(model && { model }) } : [];
    }),
  );

  const keyless = listed
    .filter(({ id }) => !usable.has(id))
    .map(({ id }) => `${id} is in llm.providers, but has no key.`);
  return { usable, chain, warnings: [...keyless, ...unheeded(theirs, chain[0])] };
}
