//! The keys of a puzzle's cells, where those are objects.

use backtrail_io::text::lists::RawValue;
use backtrail_message::Message;

use super::groups::{self, whole_number};
use super::{MAY_BE_RULES, RuleCollector, boxes_of, in_field, is_off};
use crate::read::spelling::list::{CellKey, cell_objects};

impl RuleCollector<'_> {
    /// Accounts for the keys of a puzzle's cells, if they are objects.
    pub fn cells(&mut self, list: RawValue<'_>) -> Result<(), Message> {
        let (objects, shape) = (cell_objects(list), self.grid.shape);
        if objects.is_empty() {
            return Ok(());
        }
        let mut names: Vec<String> = boxes_of(shape).map(|region| region.to_string()).collect();
        let mut places = vec![[None; 2]; objects.len()];
        for (cell, object) in objects.iter().enumerate() {
            for member in object.members() {
                match CellKey::of(member) {
                    _ if self.notation.options.ignores(&member.name()) => {}
                    CellKey::Region if objects.len() == names.len() => names[cell] = member.string(),
                    CellKey::Row => places[cell][0] = whole_number(&member.string()),
                    CellKey::Column => places[cell][1] = whole_number(&member.string()),
                    CellKey::Unknown | CellKey::Foreign | CellKey::Region if !is_off(member.text) => {
                        return Err(in_field(&member.name(), MAY_BE_RULES));
                    }
                    _ => {}
                }
            }
        }
        if places.iter().all(|place| place[0].is_some()) && !places.is_sorted() {
            return Err("the cells are not in the order of their rows; list them row by row".into());
        }
        Ok(self.set_regions(groups::regions(&names, shape).map_err(|fault| in_field("region", fault))?)?)
    }
}
