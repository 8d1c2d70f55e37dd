-- Gather each proposal's claims. 1961 agrees with 4 May 1961, so the finer date stands and takes
-- over the coarser one's evidence.

create or replace table refinements as
with dated as (
    select fact, subject, relation, confidence, {earliest: earliest, latest: latest} as period
    from proposals join value_entities on entity = object
    where earliest is not null
),
pairs as (
    select coarse.fact, fine.fact as finer, fine.confidence
    from dated as coarse join dated as fine using (subject, relation)
    where during(fine.period, coarse.period) and fine.period <> coarse.period
        and fine.fact not in (select fact from decided_proposals where is_latest and verdict = 'rejected')
)
select fact, arg_max(finer, (confidence, -finer)) as finer
from pairs
where finer not in (select fact from pairs)
group by fact;

create or replace table witnesses as
select coalesce(finer, fact) as fact, doc, original, probability, evidence
from claims join proposals using (subject, relation, object) left join refinements using (fact)
where is_telling(probability) or probability = best;

drop view claims;
drop table stated_claims;

create or replace table standing as
with weighed as (
    -- The weight is the expected number of texts that state the fact.
    select fact, count(*)::integer as support, sum(probability)::double as weight
    from (select fact, max(probability) as probability from witnesses group by fact, original)
    group by fact
)
select * exclude (best) from proposals join weighed using (fact);

drop table proposals;
