predicate backtrail_bin_packing(array[int] of var int: bins, array[int] of int: weights, array[int] of var int: loads);

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin, array[int] of int: w) =
    if length(load) = 0 then length(bin) = 0
    else backtrail_bin_packing([own - min(index_set(load)) | own in bin], w, load)
    endif;
