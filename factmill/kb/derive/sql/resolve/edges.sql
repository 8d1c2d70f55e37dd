-- The edges of the relations that allow no cycle.

create or replace table edges as
select fact, relation, subject as source, object as target, place
from contenders semi join (from relation_rules where acyclic) using (relation) anti join losses using (fact);
