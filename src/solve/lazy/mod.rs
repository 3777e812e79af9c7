//! Pools, hands and decks that are drawn only as far as the game has looked.
//!
//! A pool is a table whose rows are dice or cards. Each variable made from it is a column: `pool`,
//! `pool >= 5` and `pool[pool > 1]` are three columns of the same rows, the last with gaps. All that
//! is known of the rows is how many there are in each [`Group`], which is a set of faces that no
//! question has yet told apart.
//!
//! An operation that needs to know more asks a [`Question`]. That splits one group, and the
//! operation is tried again for each answer. Once a column is dead, the groups that only it told
//! apart merge again, and so do the states that differed in them.
//!
//! A question about all the rows at once, such as their sum, does not split them: see [`counted`].
//!
//! This module knows nothing of the language: `walk` maps its operations on to these.

mod compose;
mod counted;
mod faces;
mod order;
mod scene;
mod split;
mod stock;
mod summary;
mod tidy;

pub use counted::{Strand, each_layer};
pub use faces::{Column, Faces, GAP, Source};
pub use order::{Inquiry, has_ties};
pub use scene::{Group, Ranks, Run, Scene, Term, Usage};
pub use split::Question;
pub use summary::Apart;
pub use tidy::array_of;
