import { Dispatcher } from '../tools/dispatch.ts';
import { toolResult } from '../tools/replies.ts';
import { type Exchange, objectParam, stringParam } from './exchange.ts';
import { InputRequired } from './questions.ts';

export async function callTool(exchange: Exchange): Promise<object> {
  const { connection, params, peer } = exchange;
  const dispatcher = connection.project.use(Dispatcher);
  const tool = await dispatcher.find(stringParam(params, 'name'), 'mcp');
  if (peer.modern) exchange.answers = connection.questions.redeem(params);

  try {
    return toolResult(
      connection.project,
      await dispatcher.run(tool, objectParam(params, 'arguments'), exchange),
    );
  } catch (error) {
    if (error instanceof InputRequired) return error.result;
    throw error;
  }
}
