-- Compare each fact with what the reference says of its subject.

create or replace table comparisons as
with ours as (
    select fact, subject, relation, object, node, qid, things.value,
        if(earliest is null, null, {earliest: earliest, latest: latest}) as period
    from standing join things on entity = object left join nodes using (entity)
    where subject in (select subject from reference_facts) or object in (select subject from reference_facts)
),
theirs as (
    select *, if(earliest is null, null, {earliest: earliest, latest: latest}) as period
    from reference_facts
),
verdicts as (
    select fact, theirs.value, 1 as verdict
    from ours join theirs using (subject, relation) where theirs.value = coalesce(qid, ours.value)
    union all
    select fact, theirs.value, 1
    from ours join theirs using (subject, relation)
    where during(ours.period, theirs.period) or during(theirs.period, ours.period)
    union all
    -- The reference has the fact the other way round.
    select fact, ours.qid, 1
    from ours
    join things as subjects on subjects.entity = ours.subject
    join implications on implied = ours.relation
    join theirs on theirs.subject = ours.object and theirs.relation = implications.relation
        and theirs.value = subjects.qid
    union all
    -- Born in Lyon confirms born in France, while born in France leaves born in Lyon new. An object
    -- with no QID may be the reference's under another name, so it contradicts nothing.
    select fact, theirs.value, case
            when inside.part is not null then 1
            when around.part is not null then 2
            when qid is not null or ours.period is not null then 3
        end
    from ours
    join theirs using (subject, relation)
    semi join (from relation_rules where single_valued) using (relation)
    left join containment as inside on inside.part = theirs.value and inside.whole = node
    left join containment as around on around.part = node and around.whole = theirs.value
)
select fact, ['confirmed', 'new', 'contradicted'][min(verdict)] as reference_status,
    if(min(verdict) = 2, null, arg_min(value, (verdict, value))) as reference_value
from verdicts
where verdict is not null
group by fact;
