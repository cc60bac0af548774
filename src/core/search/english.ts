/** Words that say little of a text's subject. They count in a query only when it has no others. */
export const stopWords: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any anyone anything are aren as at be because been before
  being below between both but by can could couldn d did didn do does doesn doing don during each either for from
  further had hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it
  its itself just ll m me might more most much must my myself no nor not of on once only or other our ours
  ourselves over re s same shall she should shouldn so some such t than that the their theirs them themselves then
  there these they this those through to too under until upon us ve very was wasn we were weren what when where
  whether which while who whom whose why will with would wouldn you your yours yourself`.split(/\s+/),
);

/** Forms that no suffix rule reaches. A question says "did we choose" where the note says "we chose". */
export const baseForms: ReadonlyMap<string, string> = new Map(
  `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
  child:children choose:chose,chosen come:came deal:dealt draw:drew,drawn drink:drank,drunk drive:drove,driven
  eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet
  forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown
  hang:hung hear:heard hide:hid,hidden hold:held index:indices keep:kept know:knew,known learn:learnt lend:lent
  lose:lost make:made man:men matrix:matrices mean:meant meet:met mouse:mice pay:paid rebuild:rebuilt
  rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
  shoot:shot show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
  steal:stole,stolen stick:stuck swim:swam take:took,taken teach:taught tell:told think:thought
  throw:threw,thrown tooth:teeth understand:understood vertex:vertices wake:woke wear:wore,worn win:won
  woman:women write:wrote,written`
    .split(/\s+/)
    .flatMap((entry) => {
      const [base = '', ...forms] = entry.split(/[:,]/);
      return forms.map((form): [string, string] => [form, base]);
    }),
);
