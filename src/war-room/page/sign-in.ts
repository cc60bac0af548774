import { tag } from './dom.ts';
import { field } from './parts/frames.ts';

/** The tab's token. One that arrives in the fragment is taken out of the address, which may be shared. */
export function takeToken(): string | undefined {
  const given = location.hash.match(/^#token=(.+)/)?.[1];

  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', sessionStorage.getItem('place') ?? '#/');
    sessionStorage.removeItem('place');
  }
  return sessionStorage.getItem('token') ?? undefined;
}

export function signIn({ wasRefused }: { wasRefused: boolean }): HTMLElement {
  const token = tag('input', {
    type: 'password',
    required: true,
    autofocus: true,
    autocomplete: 'off',
    pattern: '\\s*[!-~]+\\s*',
  });
  if (location.hash.startsWith('#/')) sessionStorage.setItem('place', location.hash);

  const submit = (event: Event): void => {
    event.preventDefault();
    sessionStorage.setItem('token', token.value.trim().replace(/^http.*#token=/, ''));
    location.reload();
  };

  return tag(
    'main',
    'alone',
    tag(
      'form',
      { class: 'card padded stack', onsubmit: submit },
      tag('img', { src: '/icon.svg', alt: '', width: 40, height: 40 }),
      tag('h1', '', wasRefused ? 'That token does not open the War Room' : 'Open the War Room'),
      tag(
        'p',
        'muted',
        wasRefused && 'Each start of the server makes a new token, unless you set your own. ',
        'Paste the link that ',
        tag('code', '', 'foundry-mcp ui'),
        ' printed, or your ',
        tag('code', '', 'FOUNDRY_MCP_API_TOKEN'),
        '.',
      ),
      field('Link or token', token),
      tag('button', 'button primary', 'Open'),
    ),
  );
}
