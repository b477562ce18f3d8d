include "fzn_cumulative_opt.mzn";

predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
    fzn_cumulative_opt(s, d, array1d(index_set(s), [1 | start in s]), 1);
