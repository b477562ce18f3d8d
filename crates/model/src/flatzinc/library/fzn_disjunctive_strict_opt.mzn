include "fzn_disjunctive_opt.mzn";

% It differs only for a task that takes no time, which may not lie inside another.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: s, array[int] of var int: d) =
    fzn_disjunctive_opt(s, d) /\
    forall(i, j in index_set(d) where i != j /\ lb(d[i]) <= 0)(
        absent(s[i]) \/ absent(s[j]) \/ d[i] > 0 \/ deopt(s[i]) <= deopt(s[j]) \/ deopt(s[j]) + d[j] <= deopt(s[i])
    );
