include "fzn_cumulative.mzn";

% A task that is absent demands nothing.
predicate fzn_cumulative_opt(array[int] of var opt int: s, array[int] of var int: d, array[int] of var int: r, var int: b) =
    let { set of int: tasks = {i | i in index_set(s) where ub(bool2int(occurs(s[i]))) > 0} } in
    b >= 0 /\
    fzn_cumulative([deopt(s[i]) | i in tasks], [d[i] | i in tasks], [r[i] * occurs(s[i]) | i in tasks], b);
