//! How much of the machine this process may use.

use std::fs;
use std::path::Path;

/// The cores that the process may run on.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes that the process can expect to get, if the system says. Only Linux does.
///
/// Slurm, Kubernetes and systemd set their limits on a cgroup that may be any ancestor of ours.
pub(crate) fn memory() -> Option<u64> {
    least_limit(&|path| fs::read_to_string(path).ok())
}

fn least_limit(read: &dyn Fn(&Path) -> Option<String>) -> Option<u64> {
    // A limit that is not set is a word, such as `max` or `unlimited`.
    let number_after = |path: &Path, key: &str| -> Option<u64> {
        read(path)?.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
    };
    let mut limits = vec![
        number_after(Path::new("/proc/meminfo"), "MemAvailable:").map(|kibibytes| kibibytes << 10),
        number_after(Path::new("/proc/self/limits"), "Max address space"),
    ];
    for line in read(Path::new("/proc/self/cgroup")).unwrap_or_default().lines() {
        let (mount, group, file) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group, "memory.max"),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"),
            _ => continue,
        };
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.push(number_after(&Path::new(mount).join(ancestor).join(file), ""));
        }
    }
    limits.into_iter().flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(files: &[(&str, &str)]) -> Option<u64> {
        least_limit(&|path| Some(files.iter().find(|(name, _)| Path::new(name) == path)?.1.to_owned()))
    }

    #[test]
    fn the_tightest_limit_counts() {
        let free = ("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   8 kB\n");
        let unlimited = ("/proc/self/limits", "Max address space   unlimited   unlimited   bytes\n");
        assert_eq!(limit_with(&[]), None);
        assert_eq!(limit_with(&[free, unlimited]), Some(8192));
        assert_eq!(
            limit_with(&[free, ("/proc/self/limits", "Max address space  500  900  bytes")]),
            Some(500)
        );
        let version_2 = [
            free,
            ("/proc/self/cgroup", "0::/slurm/job/step\n"),
            ("/sys/fs/cgroup/slurm/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/slurm/job/memory.max", "4000\n"),
        ];
        assert_eq!(limit_with(&version_2), Some(4000));
        let version_1 = [
            free,
            ("/proc/self/cgroup", "5:cpu,cpuacct:/box\n4:memory:/box\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit_with(&version_1), Some(3000));
    }
}
