import { createInterface } from 'node:readline';
import type { Call } from '../core/call.ts';

function askAtTerminal(question: string, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout, signal });

  return new Promise((resolve) => {
    terminal.on('close', () => resolve(false));
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(?:es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

/** `call`, with a person watching. */
export function atTerminal(call: Call): Call {
  return {
    ...call,
    progress: console.log,
    ask: async (question) => (process.stdin.isTTY ? askAtTerminal(question, call.signal) : undefined),
  };
}
