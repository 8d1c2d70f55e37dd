-- The weakest edge of a cycle loses: the one with a way back over better-supported edges alone.
-- The winner named is the first step of that way.

insert into losses
with recursive reached(fact, node, relation, start, place, first_step, hops) using key (fact, node) as (
    select edge.fact, step.object, relation, edge.subject, edge.place, step.fact, 2
    from edges as edge join edges as step using (relation)
    where step.subject = edge.object and step.place < edge.place
    union all
    select way.fact, step.object, way.relation, way.start, way.place, min(first_step), way.hops + 1
    from reached as way
    join edges as step on step.relation = way.relation and step.subject = way.node
    anti join recurring.reached as seen on seen.fact = way.fact and seen.node = step.object
    where step.place < way.place and way.node <> way.start and way.hops < getvariable('longest_cycle')
    group by all
)
select fact, 'cycle', first_step from reached where node = start;
