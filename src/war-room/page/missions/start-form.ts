import type { ProviderChoices } from '../../routes/missions.ts';
import { type Child, redraw, tag } from '../dom.ts';
import { dollars } from '../parts/format.ts';
import { card, field, pageHeader } from '../parts/frames.ts';
import { attempt, awaited, notice } from '../parts/states.ts';
import { linkTo, type Visit } from '../view.ts';
import { type BlueprintView, parameterFields, parametersIn, taskPreview } from './blueprint.ts';
import { startAndOpen } from './start.ts';

function choices(blueprints: BlueprintView[], choose: (blueprint?: BlueprintView) => void): Child {
  const option = (title: string, description: string, blueprint?: BlueprintView): Child =>
    tag(
      'label',
      'choice',
      tag('input', {
        type: 'radio',
        name: 'blueprint_id',
        value: blueprint?.id ?? '',
        checked: !blueprint,
        onchange: () => choose(blueprint),
      }),
      tag('span', '', tag('span', 'name', title), tag('small', '', description)),
    );

  return tag(
    'div',
    { class: 'choices', role: 'radiogroup', 'aria-label': 'Start from' },
    option('Your own goal', 'Say what you want. The chief of staff writes the specification and the plan.'),
    blueprints.map((blueprint) => option(blueprint.title, blueprint.description, blueprint)),
  );
}

function goalFields(): Child {
  return [
    field(
      'Goal',
      tag('textarea', {
        name: 'goal',
        rows: 5,
        required: true,
        placeholder: 'Add a --json flag to the export command, with tests.',
      }),
    ),
    tag(
      'label',
      'switch',
      tag('input', { type: 'checkbox', name: 'new_repository', value: 'true' }),
      'Build it in a new repository, not on a branch of this one',
    ),
  ];
}

function limitFields({ providers, order, max_cost_usd }: ProviderChoices): Child {
  const options = providers.map(({ id, available }) =>
    tag('option', { value: id, disabled: !available }, id),
  );
  const budget = {
    type: 'number',
    name: 'max_cost_usd',
    min: 0,
    max: max_cost_usd,
    step: 'any',
    placeholder: max_cost_usd.toFixed(2),
  };

  return [
    order.length === 0 &&
      notice(
        'warn',
        'No provider is set up.',
        'Set a key such as ANTHROPIC_API_KEY and start the War Room again. The demo needs none.',
      ),

    field(
      'Provider',
      tag(
        'select',
        { name: 'provider' },
        tag('option', { value: '' }, order[0] ? `Default (${order[0]})` : 'Default'),
        options,
      ),
    ),
    field('Model', tag('input', { name: 'model', placeholder: "The provider's default" })),
    field(`Budget in dollars, up to ${dollars(max_cost_usd)}`, tag('input', budget)),
  ];
}

function form(visit: Visit, blueprints: BlueprintView[], providers: ProviderChoices): HTMLElement {
  const brief = tag('div', 'padded stack');
  const preview = tag('div', 'place');
  const problems = tag('div', 'place');
  const start = tag('button', 'button primary', 'Start mission');
  const title = field('Title', tag('input', { name: 'title', placeholder: 'Optional' }));
  const typed = new Map<BlueprintView | undefined, Child>();
  let chosen: BlueprintView | undefined;

  const drawPreview = (): void =>
    redraw(preview, chosen && card('Tasks', taskPreview(chosen, parametersIn(brief))));
  const choose = (blueprint?: BlueprintView): void => {
    // The fields are kept, so that a look at another blueprint loses nothing that was typed.
    typed.set(blueprint, typed.get(blueprint) ?? (blueprint ? parameterFields(blueprint) : goalFields()));
    chosen = blueprint;
    redraw(brief, typed.get(blueprint), title);
    drawPreview();
  };

  const onsubmit = (event: Event): void => {
    event.preventDefault();
    const body = { ...Object.fromEntries(new FormData(element)), blueprint_parameters: parametersIn(brief) };
    void attempt(start, problems, () => startAndOpen(visit, 'missions', body));
  };

  const element = tag(
    'form',
    { class: 'stack', onsubmit },
    choices(blueprints, choose),
    preview,
    tag(
      'div',
      'with-aside',
      card('Brief', brief),
      card('Model and budget', tag('div', 'padded stack', limitFields(providers), problems, start)),
    ),
  );
  brief.addEventListener('input', drawPreview);
  choose();
  return element;
}

export function startForm(visit: Visit): Child {
  const load = async (): Promise<Child> => {
    const [{ blueprints, warnings }, providers] = await Promise.all([
      visit.api.get<{ blueprints: BlueprintView[]; warnings?: string[] }>('blueprints?include_tasks=true'),
      visit.api.get<ProviderChoices>('providers'),
    ]);
    return [warnings?.map((warning) => notice('warn', warning)), form(visit, blueprints, providers)];
  };

  const back = tag('a', { href: linkTo('missions') }, 'Missions');
  return [
    pageHeader('New mission', [back, ' / new · No code is written until you approve the specification.']),
    awaited(load()),
  ];
}
