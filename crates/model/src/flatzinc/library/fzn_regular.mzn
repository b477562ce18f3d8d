predicate backtrail_regular(array[int] of var int: x, int: symbols, array[int] of int: next, int: start, set of int: ends);

predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
    backtrail_regular(x, S, array1d(d), q0, F);
