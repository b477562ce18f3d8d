% Each of the other native globals, with indices that do not start at 1, and a set variable.
include "globals.mzn";
array[0..4] of var 0..4: next;
array[0..4] of var 0..4: previous;
array[1..2, 1..2] of var bool: flags;
array[1..4] of var 1..2: word;
var set of 1..3: chosen;
constraint circuit(next) /\ inverse(next, previous) /\ lex_less(next, previous);
constraint table(row(flags, 1), [| true, false | false, true |]) /\ lex_lesseq(row(flags, 1), row(flags, 2));
constraint regular(word, 2, 2, [| 1, 2 | 1, 0 |], 1, 1..2) /\ max(word) = 2;
constraint table([next[0], word[1]], [| 1, 1 | 1, 2 | 2, 1 |]);
constraint card(chosen) = 2 /\ (alldifferent(word[1..2]) -> 1 in chosen);
solve satisfy;
