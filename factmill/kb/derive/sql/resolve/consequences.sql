-- A loss carries over between inverse facts: to the fact that implies the loser, and to a fact that
-- was only derived from losers.

insert into losses
with lost as (select fact, subject, relation, object, reason, winner from standing join losses using (fact)),
alive as (
    select fact, subject, relation, object, derived_by
    from standing anti join losses using (fact)
    where subject in (select object from lost) and fact not in (from accepted)
),
carried as (
    select alive.fact, reason, winner, lost.fact as cause
    from alive
    join implications using (relation)
    join lost on lost.subject = alive.object and lost.object = alive.subject and lost.relation = implied
    union all
    select alive.fact, reason, winner, lost.fact
    from alive
    join implications on implied = alive.relation
    join lost on lost.subject = alive.object and lost.object = alive.subject
        and lost.relation = implications.relation
    where derived_by is not null and not exists (
        from standing as source join implications as rule using (relation) anti join losses using (fact)
        where source.subject = alive.object and source.object = alive.subject
            and rule.implied = alive.relation
    )
)
select fact, arg_min(reason, cause), arg_min_null(winner, cause) from carried group by fact;
