% The queens alone. This has solutions, and no part of it is harder than the rest.
int: n;
array[1..n] of var 0..n - 1: queen;

constraint forall(i, j in 1..n where i < j)(
    queen[i] != queen[j] /\ queen[i] + i != queen[j] + j /\ queen[i] - i != queen[j] - j
);
solve satisfy;
