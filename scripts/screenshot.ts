import { join } from 'node:path';
import { launchBrowser } from '../tests/outside/browser.ts';
import { checkout, Repository } from '../tests/support/repository.ts';
import { WarRoom } from '../tests/support/war-room.ts';

/* Runs the demo in a scratch repository, and takes the README's picture of its end. */

const repo = new Repository();
const browser = await launchBrowser();
const room = await new WarRoom(repo).start();

try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 930 },
    deviceScaleFactor: 1.5,
    colorScheme: 'dark',
  });
  await page.goto(room.link);
  await page.getByRole('button', { name: 'Run the demo' }).click();
  await page.getByRole('button', { name: 'Approve' }).click();
  await page.locator('h1', { hasText: 'Completed' }).waitFor();
  await page.locator('.count').waitFor({ state: 'detached' });
  await page.screenshot({ path: join(checkout, 'docs/war-room.png') });
} finally {
  await browser.close();
  await room.stop();
  await repo.remove();
}
