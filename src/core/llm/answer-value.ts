import { tryParseJson } from '../../platform/json.ts';
import { isRecord, type Schema } from '../../platform/schema.ts';
import { coerce, SchemaViolation } from '../../platform/validate.ts';
import { ProviderFailure } from './failure.ts';
import type { Provider } from './providers.ts';

const fence = /^```(?:json)?[ \t\r]*\n(.*?)\n```/gms;

function objectBetweenBraces(text: string): unknown {
  return tryParseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** A model that nothing holds to the schema tends to put a fence or a sentence around its JSON. */
export function valueIn<Value>({ id }: Provider, schema: Schema<Value>, text: string): Value {
  const whole = objectBetweenBraces(text);
  // Splitting leaves what is inside each fence, and what is between them.
  const objects = isRecord(whole) ? [whole] : text.split(fence).map(objectBetweenBraces).filter(isRecord);
  const values = new Map<string, Value>();
  let complaint = 'answered with what is no JSON object';

  for (const json of objects) {
    try {
      const value = coerce(schema, json);
      values.set(JSON.stringify(value), value);
    } catch (error) {
      if (!(error instanceof SchemaViolation)) throw error;
      complaint = `gave an answer that breaks the schema: ${error.message}`;
    }
  }

  // One of several may be a quotation of what the model was shown, and nothing says which.
  if (values.size === 1) return [...values.values()][0] as Value;
  throw new ProviderFailure(id, 'unusable', values.size > 1 ? 'gave several answers that differ' : complaint);
}
