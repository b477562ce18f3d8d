//! Asking a cluster's launcher which process this is.

use super::{Error, Shard};

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The rank and the size of a group of processes that start together, innermost launcher first.
const GROUPS: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    // A batch script has a `SLURM_PROCID` and a `SLURM_NTASKS` too, though it runs only once.
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
];

/// This process's shard. Given a `count`, the number of an array task or a pod is taken as it is, so that
/// any few of them can be run again.
pub(super) fn shard(variables: Variables<'_>, count: Option<u64>) -> Result<Shard, Error> {
    let number = |name: &str| {
        let parse = |text: String| {
            text.trim().parse::<u32>().map(u64::from).map_err(|_| {
                Error::Invalid(format!("{name} is {text:?}, which is not a whole number; give --shard I/K"))
            })
        };
        variables(name).filter(|text| !text.is_empty()).map(parse).transpose()
    };
    let group_in = |(rank, size)| -> Result<Option<Shard>, Error> {
        number(rank)?.zip(number(size)?).map(|(rank, size)| Shard::new(rank, size)).transpose()
    };
    let group = GROUPS.into_iter().find_map(|names| group_in(names).transpose()).transpose()?;

    // The task's number, and how many there are if that can be told.
    let (task, tasks) = if let Some(id) = number("SLURM_ARRAY_TASK_ID")? {
        let [least, most, step, len] =
            ["MIN", "MAX", "STEP", "COUNT"].map(|name| number(&format!("SLURM_ARRAY_TASK_{name}")));
        let (least, step, len) = (least?.unwrap_or(0), step?.unwrap_or(1).max(1), len?);
        let span = most?.map(|most| most.saturating_sub(least) / step + 1);
        let is_regular =
            id >= least && (id - least) % step == 0 && len.zip(span).is_none_or(|(len, span)| len == span);
        match len.or(span).filter(|_| is_regular && count.is_none()) {
            Some(len) => ((id - least) / step, Some(len)),
            None => (id, None),
        }
    } else if let Some(index) = number("JOB_COMPLETION_INDEX")?.filter(|_| group.is_none()) {
        (index, None)
    } else if let Some(group) =
        group.map(Ok).or_else(|| group_in(("SLURM_PROCID", "SLURM_NTASKS")).transpose())
    {
        let group = group?;
        return Shard::new(group.index(), count.unwrap_or(group.count()));
    } else {
        return Err(Error::Invalid(
            "no Slurm, MPI or Kubernetes variable says which shard this is; give it as I/K".to_owned(),
        ));
    };

    let group = group.unwrap_or(Shard::WHOLE);
    let count = count.or(tasks.map(|tasks| tasks * group.count())).ok_or_else(|| {
        Error::Invalid(format!(
            "this is task {task}, but the launcher does not say how many shards there are; give that as auto/K"
        ))
    })?;
    Shard::new(task * group.count() + group.index(), count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shard_in(environment: &str, count: Option<u64>) -> Option<String> {
        let environment = environment.replace("A_", "SLURM_ARRAY_TASK_");
        let variable = |name: &str| {
            environment
                .split(' ')
                .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        shard(&variable, count).ok().map(|shard| shard.to_string())
    }

    #[test]
    fn each_launcher_gives_its_rank() {
        let array = "A_ID=3 A_MIN=0 A_MAX=7 A_STEP=1 A_COUNT=8";
        let irregular = "A_ID=9 A_MIN=5 A_MAX=12 A_STEP=1 A_COUNT=5";
        for (environment, count, expected) in [
            (array, None, Some("3/8")),
            ("A_ID=1 A_MIN=1 A_MAX=8 A_STEP=1 A_COUNT=8", None, Some("0/8")),
            ("A_ID=16 A_MIN=10 A_MAX=19 A_STEP=3 A_COUNT=4", None, Some("2/4")),
            (irregular, None, None),
            (irregular, Some(64), Some("9/64")),
            (array, Some(3), None),
            (&format!("{array} SLURM_PROCID=0 SLURM_NTASKS=4"), None, Some("3/8")),
            (&format!("{array} SLURM_PROCID=1 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4"), None, Some("13/32")),
            ("SLURM_PROCID=2 SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=3", None, Some("2/3")),
            ("SLURM_PROCID=2 SLURM_NTASKS=8", None, Some("2/8")),
            (
                "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=6 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
                None,
                Some("5/6"),
            ),
            ("PMI_RANK=1 PMI_SIZE=2", None, Some("1/2")),
            ("PMI_RANK=2 PMI_SIZE=2", None, None),
            ("PMI_RANK=x PMI_SIZE=2", None, None),
            ("JOB_COMPLETION_INDEX=4", None, None),
            ("JOB_COMPLETION_INDEX=4", Some(5), Some("4/5")),
            ("", Some(5), None),
        ] {
            assert_eq!(shard_in(environment, count).as_deref(), expected, "{environment}");
        }
    }
}
