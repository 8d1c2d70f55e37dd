-- One round: a fact loses to a better-supported one that contradicts it and is itself unbeaten.
-- Rounds are repeated until nothing loses.

delete from contenders where fact in (select fact from losses);

insert into losses
with values_ranked as (
    select *, row_number() over (partition by subject, relation order by place) as rank
    from contenders
    where single_valued
    qualify count(*) over (partition by subject, relation) > 1
),
pairs as (
    -- Comparing with the leaders alone keeps a subject with very many values from taking n² time.
    select better.fact as one, better.place as one_place, worse.fact as other,
        worse.place as other_place, 'single_valued' as reason
    from (from values_ranked where rank <= 8) as better
    join values_ranked as worse using (subject, relation)
    anti join agreeing on agreeing.one = better.node and agreeing.other = worse.node
    where better.rank < worse.rank and not better.is_vague
    union all
    select one.fact, one.place, other.fact, other.place, 'exclusive'
    from contenders as one
    join rival_relations on rival_relations.relation = one.relation and rule = 'excludes'
    join contenders as other
        on other.subject = one.subject and other.object = one.object and other.relation = rival
    union all
    select one.fact, one.place, other.fact, other.place, 'date_order'
    from contenders as one
    join rival_relations on rival_relations.relation = one.relation and rule = 'before'
    join contenders as other on other.subject = one.subject and other.relation = rival
    where one.period.earliest > other.period.latest
),
clashes as (
    select if(one_place < other_place, one, other) as winner, one + other - winner as loser,
        least(one_place, other_place) as place, reason
    from pairs
    where loser not in (from accepted)
)
select loser, arg_min(reason, (place, reason)), arg_min(winner, place)
from clashes
where winner not in (select loser from clashes)
group by loser;
