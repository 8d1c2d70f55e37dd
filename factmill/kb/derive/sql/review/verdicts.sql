-- Put the reviewers' verdicts on the facts. A rejected fact loses, and an accepted one never does.

create or replace table reviewed as
select review_id, verdict, coalesce(finer, fact) as fact, finer is null as is_own
from decided_proposals left join refinements using (fact);

create or replace table verdicts as
select fact, arg_max(verdict, (is_own, review_id)) as review from reviewed group by fact;

delete from losses where fact in (select fact from verdicts);

insert into losses by name select fact, 'rejected' as reason from verdicts where review = 'rejected';

-- What an accepted fact implies ranks with it.
create or replace table accepted as
with own as (select fact, subject, relation, object from standing join verdicts using (fact) where review = 'accepted')
select fact from own
union
select inverse.fact
from standing as inverse
join (from own join implications using (relation)) as own
    on inverse.subject = own.object and inverse.object = own.subject and inverse.relation = implied
where inverse.fact not in (select fact from losses);
