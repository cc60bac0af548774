import { seeded } from '../support/random.ts';

const width = 32;

const template = `{%- if tools %}<|im_start|>system
<tools>{% for tool in tools %}
{{ tool | tojson }}{% endfor %}
</tools><|im_end|>
{% endif %}{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{%- endfor %}<|im_end|>
{% endfor %}{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const list = (type, items) => Buffer.concat([u32(9), u32(type), u64(items.length), ...items]);

function tagged(value) {
  if (Buffer.isBuffer(value)) return value;
  if (typeof value === 'string') return Buffer.concat([u32(8), text(value)]);
  return Buffer.concat(
    Number.isInteger(value) ? [u32(4), u32(value)] : [u32(6), bytesOf(Float32Array.of(value))],
  );
}

/** A one-layer GGUF model with random embeddings, wired to say `answer` as one token and stop. */
export function tinyModel(answer: string): Buffer {
  const byteTokens = Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
  );
  const tokens = ['<unk>', '<s>', '<|im_end|>', answer.replaceAll(' ', '▁'), ...byteTokens];
  const [end, said] = [2, 3];
  const { next } = seeded(1);

  const metadata = Object.entries({
    'general.architecture': 'llama',
    'llama.context_length': 4_096,
    'llama.embedding_length': width,
    'llama.feed_forward_length': width,
    'llama.block_count': 1,
    'llama.attention.head_count': 1,
    'llama.attention.layer_norm_rms_epsilon': 1e-5,
    'tokenizer.chat_template': template,
    'tokenizer.ggml.model': 'llama',
    'tokenizer.ggml.eos_token_id': end,
    'tokenizer.ggml.tokens': list(8, tokens.map(text)),
    'tokenizer.ggml.token_type': list(
      5,
      tokens.map((_, token) => u32([2, 3, 3, 1][token] ?? 6)),
    ),
  });

  const tensor = (name, shape, weight) => {
    const values = Float32Array.from({ length: width * (shape[1] ?? 1) }, (_, at) =>
      weight(Math.floor(at / width), at % width),
    );
    return { name: `${name}.weight`, shape, data: bytesOf(values) };
  };
  const tensors = [
    tensor('token_embd', [width, tokens.length], (token, column) =>
      column === Number(token === said) ? 1 : next() / 10,
    ),
    tensor('output', [width, tokens.length], (token, column) => (token === [said, end][column] ? 10 : 0)),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => tensor(name, [width], () => 1)),
    ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) =>
      tensor(`blk.0.${name}`, [width, width], () => (next() - 0.5) / 100),
    ),
  ];

  const offsetOf = (index) => tensors.slice(0, index).reduce((sum, { data }) => sum + data.length, 0);
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(metadata.length),
    ...metadata.flatMap(([key, value]) => [text(key), tagged(value)]),
    ...tensors.flatMap(({ name, shape }, index) => [
      text(name),
      u32(shape.length),
      ...shape.map(u64),
      u32(0),
      u64(offsetOf(index)),
    ]),
  ]);
  return Buffer.concat([header, Buffer.alloc(-header.length & 31), ...tensors.map(({ data }) => data)]);
}
