import { wordSet } from '../scanner/language.ts';
import { literal } from '../scanner/rules.ts';
import { longestHead, type Tokens } from '../scanner/tokens.ts';

const joinsTypes = wordSet(': | & => ? . = extends is keyof readonly typeof asserts infer new');

function endsValue(tokens: Tokens, index: number): boolean {
  const text = tokens.text(index);
  return text === literal || text === '>' || tokens.isCloser(index) || tokens.isWord(index);
}

/** Whether the line break before `index` ends a statement that has no semicolon. */
function startsStatement(tokens: Tokens, index: number): boolean {
  if (!tokens.startsLine(index) || !(tokens.isWord(index) || tokens.text(index) === '@')) return false;
  return endsValue(tokens, index - 1) && !/^(?:as|satisfies|extends|in|instanceof)$/.test(tokens.text(index));
}

/** The index after the type annotation that begins with a `:` at `index`, else `index`. */
export function afterAnnotation(tokens: Tokens, index: number): number {
  if (tokens.text(index) !== ':') return index;
  let at = index + 1;

  for (let steps = 0; steps < longestHead && !tokens.isCloser(at); steps++) {
    const text = tokens.text(at);
    const previous = tokens.text(at - 1);

    if (text === ';' || text === ',' || text === '=' || startsStatement(tokens, at)) break;
    if (text === '{' && !joinsTypes.has(previous)) break;
    if (text === '=>' && previous !== ')') break;
    at = Math.max(tokens.next(at), tokens.afterAngles(at));
  }
  return at;
}

/** The last token of the expression or type that begins at `index`. */
export function expressionEnd(tokens: Tokens, index: number, isType = false): number {
  let at = index;

  while (!tokens.isCloser(at) && !/^[,;]$/.test(tokens.text(at))) {
    if (at > index && startsStatement(tokens, at)) break;

    const afterAngles = tokens.afterAngles(at);
    const isGeneric = afterAngles > at && (isType || tokens.text(afterAngles) === '(');
    at = isGeneric ? afterAngles : tokens.next(at);
  }
  return at - 1;
}

/** The index after type parameters, parameters and a return type, if they begin at `index`. */
export function afterSignature(tokens: Tokens, index: number): number | undefined {
  const open = tokens.afterAngles(index);
  return tokens.text(open) === '(' ? afterAnnotation(tokens, tokens.next(open)) : undefined;
}
