import manifest from '../../package.json' with { type: 'json' };

export const product = { name: manifest.name, version: manifest.version };
