-- The weakest edge of a cycle loses: the one with a way back over better-supported edges alone.
-- The winner named is the first step of that way.

create or replace view edge_ends as select distinct relation, target as node from edges;

insert into losses
with ways_back as (
    from walks_of('edges', 'edge_ends')
    union all
    select relation, source, target, place, fact from edges
)
select fact, 'cycle', arg_min(first_fact, (weakest, first_fact))
from edges join ways_back on ways_back.relation = edges.relation and start = target and node = source
where weakest < place and fact not in (from accepted)
group by fact;
