/** Each definition is `lines kind name`, with `;` when it has no body. Each call is `caller>callee`. */
export const samples = [
  {
    path: 'a.c',
    text: `/* int hidden(void) { gone(); } */
#define TWICE(x) (scale(x) + \\
  shift(#x))
typedef struct { int (*hook)(int); } board_t;
struct pin { int number; };
int declared(int);
static void __attribute__((noinline))
blink(struct pin *pin) { log_line("fake() {", '}'); pin->hook(1); }
int old(a, b) int a; char *b; { return old(a, b); }
void (*handler(int signal))(int) { return 0; }
#if 0
void dead(void) { gone(); }
#endif
#ifdef WIDE
long either(long a) {
#else
int either(int a) {
#endif
  return TWICE(a);
}
#if ANSI
int both(int a)
#else
int both(a) int a;
#endif
{ return 0; }
`,
    definitions: [
      '2-3 macro TWICE',
      '4-4 type board_t',
      '5-5 struct pin',
      '6-6 function declared;',
      '8-8 function blink',
      '9-9 function old',
      '10-10 function handler',
      '15-20 function either',
      '22-26 function both',
    ],
    calls: 'TWICE>scale TWICE>shift blink>log_line blink>hook old>old either>TWICE',
  },
  {
    path: 'a.cpp',
    text: `namespace io {
template <class T> class API Queue final : public Base<T> {
 public:
  Queue() : size_{0}, head_(first()) {}
  ~Queue();
  bool operator==(const Queue &other) const noexcept { return same<T>(other); }
  int operator()(int a) { return 1'000; }
  virtual void push(T item) = 0;
};
template <class T> auto Queue<T>::pop() -> std::vector<T> { return parse(R"x(fake() { ")x"); }
}
TEST(Queue, Pops) { auto run = [&](int a) { pop(); }; }
`,
    definitions: [
      '1-11 namespace io',
      '2-9 class io::Queue',
      '4-4 method io::Queue::Queue',
      '5-5 method io::Queue::~Queue;',
      '6-6 method io::Queue::operator==',
      '7-7 method io::Queue::operator()',
      '8-8 method io::Queue::push;',
      '10-10 method io::Queue::pop',
      '12-12 test Queue.Pops',
    ],
    calls: 'Queue>head_ Queue>first operator==>same pop>parse Queue.Pops>pop',
  },
  {
    path: 'a.ts',
    text: `import { load } from './load';
export interface Store { get(key: string): void; onChange: () => void }
type Pair<A, B = A> = Map<A, B>;
export function parse(text: string): Tree;
export function parse<T>(text: T): { tree: T } {
  return /[/'{]fake()/.test(\`a \${load(\`\${inner()}\`)} fake()\`) ? half(1) / 2 : <T>other(3) / 4;
}
const double: Mapper = async (a: number): Promise<number> => twice<number>(a)
const plain = make(1)
export default class Cache<T> extends Base<T> {
  @logged() static async *walk<K>(key?: K) { if (key) { this.#drop?.(key); } }
  #drop = (key) => new Entry;
  get size(): number { return 0 }
}
const routes = { index() {}, 'a-b': function () {}, last: (a) => a };
`,
    definitions: [
      '2-2 interface Store',
      '2-2 method Store.get;',
      '3-3 type Pair',
      '4-4 function parse;',
      '5-7 function parse',
      '8-8 function double',
      '10-14 class Cache',
      '11-11 method Cache.walk',
      '12-12 method Cache.drop',
      '13-13 method Cache.size',
      '15-15 method index',
      '15-15 method a-b',
      '15-15 method last',
    ],
    calls:
      'parse>test parse>load parse>inner parse>half parse>other double>twice >make walk>logged walk>drop drop>Entry',
  },
  {
    path: 'a.jsx',
    text: `const List = memo(({ items }) => (
  <ul title="a > b">Don't fake() // me
    {items.map((item) => <Row key={idOf(item)} />)}
  </ul>
));
Shape.prototype.area = function () { return a < b && c > d; };
describe('List', () => {
  it('draws', () => { render(<List />); });
});
`,
    definitions: [
      '1-5 function List',
      '6-6 method Shape.area',
      '7-9 namespace List',
      '8-8 test List > draws',
    ],
    calls: 'List>memo List>map List>Row List>idOf draws>render draws>List',
  },
  {
    path: 'a.py',
    text: `class Shape(Base):
    """def fake():
gone()"""

    @cached(1)
    async def area(
        self, scale={'a': 1},
) -> int:
        def inner(): return f"{width(self):#x} {{fake()}}"
# gone()
        return 1 + \\
inner()

half = lambda a: divide(a, 2)
main()
`,
    definitions: [
      '1-12 class Shape',
      '6-12 method Shape.area',
      '9-9 function Shape.area.inner',
      '14-14 function half',
    ],
    calls: 'area>cached inner>width area>inner half>divide >main',
  },
  {
    path: 'a.go',
    text: `package a
type (
	Reader interface {
		Read(p []byte) (int, error)
	}
)
type List[T any] struct{ next func() }
func (l *List[T]) Push(v T) interface{} {
	defer func() { unlock(\`fake() {\`, '}') }()
	return Map[T](v)
}
func Map[T any](v T) T { return v }
func linked(a int) int
`,
    definitions: [
      '3-5 interface Reader',
      '4-4 method Reader.Read;',
      '7-7 struct List',
      '8-11 method List.Push',
      '12-12 function Map',
      '13-13 function linked;',
    ],
    calls: 'Push>unlock Push>Map',
  },
  {
    path: 'a.rs',
    text: `/* a /* nested */ fn fake() {} */
pub struct Parser<'a>(&'a str);
trait Read { fn read(&self) -> [u8; 2]; }
impl<'a, T: Fn() -> u8> Read for Parser<'a> where T: Copy {
    fn read(&self) -> impl Sized { parse::<u8>(r#"fake() " {"#, '{', b'\\''); check!(1) }
}
macro_rules! check { ($a:expr) => { verify($a) }; }
mod tests {
    #[test]
    fn reads() { Parser::new(); }
}
`,
    definitions: [
      '2-2 struct Parser',
      '3-3 trait Read',
      '3-3 method Read::read;',
      '4-6 impl Parser',
      '5-5 method Parser::read',
      '7-7 macro check',
      '8-11 namespace tests',
      '10-10 test tests::reads',
    ],
    calls: 'Parser>Fn read>parse read>check check>verify reads>new',
  },
];
