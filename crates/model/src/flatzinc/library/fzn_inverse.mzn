predicate backtrail_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
    if length(f) = 0 \/ length(invf) = 0 then length(f) = length(invf)
    else backtrail_inverse(f, min(index_set(f)), invf, min(index_set(invf)))
    endif;
