"""What we know of the words in company names before seeing any list. All are folded to ASCII."""


def _words(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


# Legal forms that are nothing else, wherever they stand after the name.
LEGAL_FORMS = _words("""
    inc incorporated incorporee llc llp lllp pllc ltd ltda limited limitee ltee limitada corp
    corporation plc pty pvt pte ulc gmbh mbh ggmbh gesmbh kgaa ohg aktiengesellschaft bv nv bvba
    sprl vof sarl sasu eurl srl sro oyj aps kft zrt nyrt sdn bhd berhad tbk aktiebolag sp_z_oo
    spolka_z_oo sa_de_cv s_de_rl_de_cv s_de_rl limited_liability_company limited_partnership
    public_limited_company private_limited proprietary_limited societe_anonyme sociedad_anonima
    sociedad_limitada societa_per_azioni naamloze_vennootschap besloten_vennootschap
    kabushiki_kaisha gesellschaft_mit_beschrankter_haftung
""")

# Legal forms that are also words or initials, and so count only at the end.
CLOSING_FORMS = _words("""
    co company companies compagnie cie lp gp pc pa lc ag kg ug se ev eg sa sas sl slu snc sca scs
    ab as asa oy kk cv ou doo dd ad ae sac saa sae eireli amba coop partnership general_partnership
    ooo oao zao pao jsc ojsc pjsc cjsc fze fzco wll s_p_a
""")

# Legal forms that some languages put first.
OPENING_FORMS = _words("""
    the ooo oao zao pao ao tov jsc ojsc pjsc cjsc llc pt nv bv oy uab sia aktiebolaget
    naamloze_vennootschap kabushiki_kaisha
""")

# Forms in scripts that leave no space around them.
UNSPACED_FORMS = _words(
    "股份有限公司 有限责任公司 有限公司 株式会社 有限会社 合同会社 주식회사 ㈱ ㈜"
)

CONNECTIVES = _words("""
    the and of for in et und de du des la le les di del della der den van von fur zu da do
""")

# Each of these is followed by another name for the same company.
ALIAS_MARKERS = _words("""
    dba d_b_a doing_business_as aka a_k_a fka f_k_a formerly trading_as operating_as
""")

# The start of a part that names a unit, and not the organisation.
UNITS = _words("""
    department departement departamento dipartimento dept dep dip faculty faculte facultad fakultat
    fachbereich lehrstuhl division div school college graduate_school section unit
""")

# Words that mark the part which names an institution, among its units and its address.
INSTITUTIONS = _words("university hospital polytechnic politecnico hochschule")

ABBREVIATIONS = {
    short: full
    for full, shorts in {
        "association": "assn",
        "brothers": "bros",
        "center": "centre ctr",
        "fort": "ft",
        "government": "govt",
        "group": "grp groupe gruppe grupo gruppo groep",
        "holding": "holdings hldg hldgs",
        "international": "intl internationale internacional",
        "laboratories": "lab labs laboratory",
        "management": "mgmt mgt",
        "manufacturing": "mfg",
        "mount": "mt",
        "national": "natl",
        "services": "service svc svcs",
        "solutions": "solution",
        "st": "saint sainte ste",
        "systems": "system sys",
        "technologies": "technology",
        "university": "univ uni universitat universitaet universite universita universidad "
        "universidade universiteit universitet",
    }.items()
    for short in shorts.split()
}

# Words that people add to a company's name or leave out, and mean the same company.
FILLERS = _words("""
    group holding international global worldwide services solutions systems technologies tech
    enterprises enterprise industries associates partners ventures operations products company co
    division branch office headquarters hq corporate com spa usa us america americas north canada
    uk europe emea apac asia pacific deutschland germany france nederland netherlands italia espana
    australia india japan china koninklijke at
""")

# Words that many unrelated organisations share. A short list is too short to show that.
COMMON_WORDS = _words("""
    academy advanced advisors aerospace agency agricultural air airlines alliance american
    analytics apparel architects association atlantic authority auto automation automotive aviation
    bakery banco bank banque bay beach bio biotech board brands brewing british brothers builders
    building business cafe canadian capital care catering center central chemical chemicals chu
    church city cleaning clinic cloud club college commercial communications community computer
    concrete construction consultants consulting contracting contractors controls cooperative
    council country county creative credit data dental department design development devices
    digital distribution district dynamics east eastern education electric electrical electronics
    energy engineering entertainment environmental equipment estate european events express family
    farm farms federal finance financial first fitness food foods foundation freight fund furniture
    gas general golf great green health healthcare high home homes hospital hospitality hotel
    hotels house industrial information inn innovations institut institute instruments insurance
    interactive investment investments laboratories lake land landscape landscaping law lawn
    learning legal life logistics machinery maintenance management manufacturing marine market
    marketing materials mechanical media medical metal metals mining ministry mobile motor motors
    mountain mutual national network networks new northern nursery oil online orchards packaging
    park partner petroleum pharma pharmaceuticals plastics plumbing power precision premier
    printing pro production professional properties property public publishing quality ranch real
    realty regional research resort resources restaurant retail river robotics roofing royal sales
    school science sciences scientific security shipping shop societe society software solar son
    sons south southern sports st staffing state steel store studio studios supply technical
    telecom textiles trading training transport transportation travel tree trucking trust union
    united university utilities valley water wealth west western wholesale works world
""")

# What people type when they have no company, or won't say. Spaces are ignored.
JUNK = _words("""
    na nan none null nil no non not_applicable not_available not_provided not_specified not_set
    not_sure no_company no_name no_company_name nothing nobody unknown undisclosed undefined
    unassigned confidential anonymous blank empty tbd tba other others misc various default
    self self_employed myself me my_company my_business own own_business personal private
    private_person individual individuals independent independent_consultant independent_contractor
    freelance freelancer consultant sole_trader sole_proprietor home homemaker housewife
    work_from_home retired unemployed not_employed looking student students phd_student
    company company_name business organization organisation school university college
    stealth stealth_startup stealth_mode startup test testing tester test_company test_account
    test_inc test_co demo sample example dummy fake foo foobar asd asdf asdfg asdfgh asdfasdf qwe
    qwerty xyz gmail hotmail keine kein privat privatperson selbststandig selbstandig unbekannt
    aucun aucune particulier etudiant etudiante ninguna ninguno particular estudiante autonomo
    nenhuma estudante nessuna privato geen nvt zzp
""")
