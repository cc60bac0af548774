import { chromium } from 'playwright-core';
import { findProgram } from '../../src/platform/programs.ts';

/** The installed Chromium, headless, and quiet on the network. */
export function launchBrowser() {
  const executablePath = findProgram('chromium', process.env) ?? findProgram('google-chrome', process.env);
  if (!executablePath) throw new Error('Chromium is not on PATH. Install the packages in .ci/packages.');

  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
