//! What is compared: strategies, on cases.

use backtrail_engine::{AnyInstance, Digest, Instance, Search, Sense, Unsupported};

use super::keys;

/// One way to search: heuristics, and perhaps a variant of the problem, such as a level of propagation.
#[derive(Clone, Debug)]
#[must_use]
pub struct Strategy {
    pub(crate) name: String,
    pub(crate) search: Search,
    pub(crate) variant: Option<String>,
    pub(crate) is_adaptive: bool,
}

impl Strategy {
    /// A strategy with the heuristics of `search`. The comparison sets the threads, limits and seed.
    pub fn new(name: impl Into<String>, search: Search) -> Self {
        Self { name: name.into(), search, variant: None, is_adaptive: false }
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Lets it use kernels, reductions and [`Switch::Auto`](backtrail_engine::Switch::Auto), as a search outside a comparison would.
    pub fn adaptive(self) -> Self {
        Self { is_adaptive: true, ..self }
    }

    /// Searches each case's [`variant`](Case::variant) of this name.
    pub fn on_variant(self, variant: impl Into<String>) -> Self {
        Self { variant: Some(variant.into()), ..self }
    }
}

/// What a report says of a case.
#[derive(Clone, Debug, Default)]
pub(crate) struct CaseFacts {
    pub(crate) name: String,
    pub(crate) size: Option<u64>,
    pub(crate) parameters: Vec<(String, f64)>,
    pub(crate) sense: Option<Sense>,
    /// A digest that tells it from another case of the same name.
    pub(crate) content: Option<String>,
}

impl CaseFacts {
    /// Its name without the part that tells it from its kin.
    pub(crate) fn family(&self) -> &str {
        let stem = [" with ", " #", "/"].iter().find_map(|mark| self.name.rsplit_once(mark));
        stem.map_or("all others", |(stem, _)| stem)
    }

    /// Whether an objective is better than an `other`. Any is better than none.
    pub(crate) fn prefers(&self, objective: Option<i64>, other: Option<i64>) -> bool {
        match (objective, other) {
            (Some(own), Some(other)) => self.sense.unwrap_or(Sense::Minimise).prefers(own, other),
            _ => objective.is_some(),
        }
    }

    pub(crate) fn parameter(&self, wanted: &str) -> Option<f64> {
        self.parameters.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value)
    }
}

/// One instance to compare strategies on.
#[must_use]
pub struct Case {
    pub(crate) facts: CaseFacts,
    /// What the instance says of itself. The digest is blank if it says nothing of its content.
    kind: String,
    digest: Digest,
    /// The first has no name.
    variants: Vec<(Option<String>, AnyInstance)>,
}

impl Case {
    /// A named instance.
    pub fn new(name: impl Into<String>, instance: impl Instance + Send + 'static) -> Self {
        Self::of(name.into(), AnyInstance::new(instance))
    }

    fn of(name: String, instance: AnyInstance) -> Self {
        let (kind, digest) = instance.identity();
        Self {
            facts: CaseFacts { name, ..CaseFacts::default() },
            kind,
            digest,
            variants: vec![(None, instance)],
        }
    }

    /// Sets the size by which the growth plot places the case.
    pub fn size(mut self, size: u64) -> Self {
        self.facts.size = Some(size);
        self
    }

    /// Has a search for one solution look for the best by its objective, and record each improvement.
    pub fn sense(mut self, sense: Sense) -> Self {
        self.facts.sense = Some(sense);
        self
    }

    /// Adds a number that it was made with, such as a density. The phase plot runs along the first. One that is not
    /// finite is left out, and a name that a row's own columns have gets `case_` before it.
    pub fn parameter(mut self, name: impl Into<String>, value: f64) -> Self {
        if value.is_finite() {
            let name = name.into();
            let is_taken = keys::is_reserved(&name);
            self.facts.parameters.push((if is_taken { format!("case_{name}") } else { name }, value));
        }
        self
    }

    /// Adds text that tells it from other instances of the same name, for [`resume`](super::Comparison::resume). A [`Problem`](backtrail_engine::Problem) has
    /// nothing else to go by.
    pub fn content(self, content: &str) -> Self {
        Self { digest: self.digest.with_text(content), ..self }
    }

    /// Adds another model of the same instance, which must have the same answer.
    pub fn variant(mut self, name: impl Into<String>, instance: impl Instance + Send + 'static) -> Self {
        self.variants.push((Some(name.into()), AnyInstance::new(instance)));
        self
    }

    /// What tells it from other cases: its content if that is known, and else all that it was given.
    pub(crate) fn fingerprint(&self) -> Digest {
        let digest = self.digest.with_text(&self.kind);
        if !self.digest.is_blank() {
            return digest;
        }
        let CaseFacts { name, size, parameters, .. } = &self.facts;
        digest.with_text(name).with_all(*size).with_all(parameters.iter().map(|(_, value)| value.to_bits()))
    }

    pub(crate) fn subject(&self, strategy: &Strategy) -> Result<&AnyInstance, Unsupported> {
        let found = self.variants.iter().find(|(name, _)| *name == strategy.variant);
        found.map(|(_, subject)| subject).ok_or_else(|| {
            let names: Vec<&str> = self.variants.iter().filter_map(|(name, _)| name.as_deref()).collect();
            let offer = if names.is_empty() {
                "it has no levels to choose from".to_owned()
            } else {
                format!("it supports {}", names.join(", "))
            };
            Unsupported::new(format!(
                "{} has no level `{}`; {offer}",
                self.facts.name,
                strategy.variant.as_deref().unwrap_or_default()
            ))
        })
    }
}
