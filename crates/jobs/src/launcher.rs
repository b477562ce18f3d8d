//! Asking a cluster's launcher which process this is.

use super::{Error, Shard};

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The rank and the size of a group of processes that start together, innermost launcher first.
const GROUPS: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    // A batch script has a `SLURM_PROCID` and a `SLURM_NTASKS` too, though it runs only once.
    ("SLURM_PROCID", STEP_SIZE),
];
const STEP_SIZE: &str = "SLURM_STEP_NUM_TASKS";

/// Whether the variables of a Slurm step describe some other job.
///
/// A job that is submitted from within `srun` inherits them. Slurm sets the others anew for its script, which is
/// process 0 and alone on its node, and then the two kinds do not fit together.
fn has_inherited_step(variables: Variables<'_>) -> bool {
    // The tasks on each node are written as in `4(x2),3`.
    let first_number = |name: &str| -> Option<usize> {
        variables(name)?.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    };
    let exceeds =
        |step: Option<usize>, job: Option<usize>| step.zip(job).is_some_and(|(step, job)| step > job);
    let tasks_here = variables("SLURM_GTIDS").map(|ranks| ranks.split(',').count());
    first_number("SLURM_PROCID") == Some(0)
        && (exceeds(first_number(STEP_SIZE), first_number("SLURM_NTASKS"))
            || exceeds(first_number("SLURM_STEP_NUM_NODES"), first_number("SLURM_NNODES"))
            || exceeds(first_number("SLURM_STEP_TASKS_PER_NODE"), tasks_here))
}

/// The place of task `id` in a job array, and the array's length; `None` if the numbers show uneven gaps.
fn place_in_array(id: u64, [least, most, step, len]: [Option<u64>; 4]) -> Option<(u64, u64)> {
    let least = least.unwrap_or(0);
    let offset = id.checked_sub(least)?;
    let (step, len) = match (most.and_then(|most| most.checked_sub(least)), len) {
        // Slurm gives a step of 1 to a list such as 0,4,8,12.
        (Some(span), Some(len @ 2..)) => {
            (Some(span / (len - 1)).filter(|step| step * (len - 1) == span)?, len)
        }
        (Some(span), None) => {
            let step = step.unwrap_or(1).max(1);
            (step, span / step + 1)
        }
        (_, len) => (step.unwrap_or(1).max(1), len?),
    };
    (offset.checked_rem(step)? == 0).then(|| (offset / step, len))
}

/// This process's shard. Given a `count`, the number of an array task or a pod is taken as it is, so that
/// any few of them can be run again.
pub(super) fn shard(variables: Variables<'_>, count: Option<u64>) -> Result<Shard, Error> {
    let number = |name: &str| {
        let parse = |text: String| {
            text.trim().parse::<u32>().map(u64::from).map_err(|_| {
                Error::Invalid(format!(
                    "{name} is {text:?}, which is not a whole number; give the shard as I/K"
                ))
            })
        };
        variables(name).filter(|text| !text.is_empty()).map(parse).transpose()
    };
    let group_in = |(rank, size)| -> Result<Option<Shard>, Error> {
        number(rank)?.zip(number(size)?).map(|(rank, size)| Shard::new(rank, size)).transpose()
    };
    let mut groups =
        GROUPS.into_iter().filter(|&(_, size)| size != STEP_SIZE || !has_inherited_step(variables));
    let group = groups.find_map(|names| group_in(names).transpose()).transpose()?;

    // The task's number, and how many there are if that can be told.
    let (task, tasks) = if let Some(id) = number("SLURM_ARRAY_TASK_ID")? {
        let [least, most, step, len] =
            ["MIN", "MAX", "STEP", "COUNT"].map(|name| number(&format!("SLURM_ARRAY_TASK_{name}")));
        match place_in_array(id, [least?, most?, step?, len?]) {
            Some((place, len)) if count.is_none() => (place, Some(len)),
            _ => (id, None),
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
        let script = format!("{array} SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4");
        let irregular = "A_ID=9 A_MIN=5 A_MAX=12 A_STEP=1 A_COUNT=5";
        for (environment, count, expected) in [
            (array, None, Some("3/8")),
            ("A_ID=1 A_MIN=1 A_MAX=8 A_STEP=1 A_COUNT=8", None, Some("0/8")),
            ("A_ID=16 A_MIN=10 A_MAX=19 A_STEP=3 A_COUNT=4", None, Some("2/4")),
            ("A_ID=8 A_MIN=0 A_MAX=12 A_STEP=1 A_COUNT=4", None, Some("2/4")),
            ("A_ID=5 A_MIN=0 A_MAX=12 A_STEP=1 A_COUNT=4", None, None),
            ("A_ID=9 A_MIN=9 A_MAX=9 A_STEP=1 A_COUNT=1", None, Some("0/1")),
            (&format!("{script} SLURM_STEP_TASKS_PER_NODE=4 SLURM_GTIDS=0"), None, Some("3/8")),
            (&format!("{script} SLURM_STEP_TASKS_PER_NODE=4 SLURM_GTIDS=0"), Some(64), Some("3/64")),
            (&format!("{script} SLURM_STEP_NUM_NODES=4 SLURM_NNODES=1"), None, Some("3/8")),
            (&format!("{script} SLURM_NTASKS=1"), None, Some("3/8")),
            (&format!("{script} SLURM_STEP_TASKS_PER_NODE=2(x2) SLURM_GTIDS=0,1"), None, Some("12/32")),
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
