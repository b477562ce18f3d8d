% n queens, none of which attacks another, and a ring of five knights, each a move from the next.
% A move changes the colour of a knight's square, so no ring of five exists.
int: n;
array[1..n] of var 0..n - 1: queen;
array[0..4] of var 0..n * n - 1: knight;

constraint forall(i, j in 1..n where i < j)(
    queen[i] != queen[j] /\ queen[i] + i != queen[j] + j /\ queen[i] - i != queen[j] - j
);

include "table.mzn";
array[int] of int: moves = [
    [from, to][end] | from, to in 0..n * n - 1 where abs(from div n - to div n) * abs(from mod n - to mod n) = 2, end in 1..2
];
constraint forall(k in 0..4)(table([knight[k], knight[(k + 1) mod 5]], array2d(1..length(moves) div 2, 1..2, moves)));
solve satisfy;
