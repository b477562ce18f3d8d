predicate backtrail_cardinality(array[int] of var int: x, array[int] of int: values, array[int] of var int: counts);

% The standard library limits the sum of the counts even if a value is listed twice.
predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover, array[int] of var int: counts) =
    backtrail_cardinality(x, cover, counts) /\
    if card({value | value in cover}) < length(cover) then sum(counts) <= length(x) else true endif;
