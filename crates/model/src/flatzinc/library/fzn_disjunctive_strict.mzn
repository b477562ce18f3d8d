include "fzn_disjunctive.mzn";

% It differs only for a task that takes no time, which may not lie inside another.
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
    fzn_disjunctive(s, d) /\
    forall(i, j in index_set(d) where i != j /\ lb(d[i]) <= 0)(
        d[i] > 0 \/ s[i] <= s[j] \/ s[j] + d[j] <= s[i]
    );
