import { shape } from '../dom.ts';

const circle = 'M12 3a9 9 0 1 0 0 18a9 9 0 1 0 0-18';

const paths = {
  missions: 'M5 21V4m0 1h13l-3 4.5l3 4.5H5',
  specs: 'M4 6l1.5 1.5L8 5m-4 7l1.5 1.5L8 11m-4 7h3m5-12h8m-8 6h8m-8 6h8',
  jobs: 'M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2m2 5l3 3l-3 3m6 0h4',
  memory:
    'M6 9a3 3 0 1 0 .01 0M18 3a2.5 2.5 0 1 0 .01 0M18 16a2.5 2.5 0 1 0 .01 0M8.7 10.6l7-3.9m-7 6.7l7 3.9',
  system: `${circle}m0 0v18m0-13h5m-5 4h7m-7 4h5`,
  light: 'M12 8a4 4 0 1 0 .01 0M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.5 1.5m11 11L19 19M5 19l1.5-1.5m11-11L19 5',
  dark: 'M20 14.5A8.5 8.5 0 0 1 9.5 4A8.5 8.5 0 1 0 20 14.5',
  done: `${circle}M8 12.5l3 3l5-6.5`,
  failed: `${circle}M9 9l6 6m0-6l-6 6`,
  stopped: `${circle}M8 12h8`,
  waiting: `${circle}M10 9v6m4-6v6`,
  ready: `${circle}M10 8.5v7l5.5-3.5z`,
  pending: circle,
  running: 'M12 3a9 9 0 1 0 9 9',
  alert: `${circle}m0 4.5V13m0 3.5v.01`,
  lock: 'M5 11h14v10H5zm3 0V7a4 4 0 0 1 8 0v4',
  shield: 'M12 3l8 3v6c0 4.5-3.2 7.7-8 9c-4.8-1.3-8-4.5-8-9V6z',
  file: 'M6 3h8l5 5v13H6zm8 0v5h5',
  patch: 'M4 20l1-5L16 4l4 4L9 19zM13 7l4 4',
  play: 'M7 4.5v15l12-7.5z',
  plus: 'M12 5v14M5 12h14',
  search: 'M11 4a7 7 0 1 0 .01 0M16 16l5 5',
};

export type IconName = keyof typeof paths;

export function icon(name: IconName): SVGElement {
  const attributes = { class: 'icon', 'data-icon': name, viewBox: '0 0 24 24', 'aria-hidden': true };
  return shape('svg', attributes, shape('path', { d: paths[name] }));
}
