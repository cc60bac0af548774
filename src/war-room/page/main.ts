import type { ProjectView } from '../routes/project.ts';
import { Api, type Connection } from './api.ts';
import { redraw, tag } from './dom.ts';
import { failure } from './parts/states.ts';
import { Shell } from './shell.ts';
import { signIn, takeToken } from './sign-in.ts';
import { applyTheme } from './theme.ts';

function open(token: string, visit: AbortController): void {
  const { signal } = visit;
  const banner = tag('div', { class: 'connection', role: 'status' });
  const content = tag('div');

  const changed = (connection: Connection): void => {
    if (signal.aborted || document.body.dataset.connection === connection) return;

    document.body.dataset.connection = connection;
    redraw(
      banner,
      connection === 'reconnecting' && [
        tag('strong', '', 'Reconnecting…'),
        ' The server does not answer. Missions go on without it.',
      ],
    );
    if (connection !== 'locked') return;

    visit.abort();
    redraw(document.body, signIn({ wasRefused: true }));
  };

  const api = new Api(token, changed);
  let shell = new AbortController();
  redraw(document.body, banner, content);

  // It goes on asking, so a lost connection shows in every view, and so does a restart with other flags.
  void api.poll<ProjectView>('project', {
    signal,
    received: (project) => {
      shell.abort();
      shell = new AbortController();
      redraw(content, new Shell({ api, project, signal: AbortSignal.any([signal, shell.signal]) }).element);
    },
    refused: (error) => redraw(content, tag('main', 'alone', failure(error))),
  });
}

function start(): void {
  const token = takeToken();
  const visit = new AbortController();

  const restartForNewToken = (): void => {
    if (!location.hash.startsWith('#token=')) return;
    removeEventListener('hashchange', restartForNewToken);
    visit.abort();
    start();
  };
  addEventListener('hashchange', restartForNewToken);

  delete document.body.dataset.connection;
  if (token) open(token, visit);
  else redraw(document.body, signIn({ wasRefused: false }));
}

applyTheme();
start();
