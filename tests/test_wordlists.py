"""Word lists are read as their own tools read them, or refused with the option that settles the doubt."""

import pytest
from helpers import written

from wne_core.errors import WneError, WneWarning
from wne_core.formats.wordlist import read_entries
from wne_core.formats.wordlist_entries import ListOptions
from wne_core.text.normaliser import Normaliser


def entries(*paths, **options):
    """Each entry as "word frequency tag", without what the list does not say."""
    table = read_entries(paths, Normaliser(), ListOptions(**options))
    rows = [(word, frequency if frequency is None else f"{frequency:g}", tag) for word, frequency, tag in table.rows()]
    return [" ".join(part for part in row if part is not None) for row in rows]


LISTS = {
    "plain": ("\ufeff云计算\r\n\r\n A股 \r\nNew York\r\n#话题#\r\n", ["云计算", "A股", "New␣York", "#话题#"]),
    "plain, with commas": ("你好,世界\n1,000円\n猫\n狗\n鱼\n", ["你好,世界", "1,000円", "猫", "狗", "鱼"]),
    "plain, of phrases": ("ice cream\nhot dog\n서울 대학교\n", ["ice␣cream", "hot␣dog", "서울␣대학교"]),
    "plain, of sayings": ("一不做，二不休\n吃一堑，长一智\n", ["一不做，二不休", "吃一堑，长一智"]),
    "plain, with Word": ("Excel\nWord\n词语\n", ["Excel", "Word", "词语"]),
    "plain, with word far down": ("甲\n乙\n丙\n\nword\n丁\n", ["甲", "乙", "丙", "word", "丁"]),
    "plain, with comments": ("# places\n北京\n\n## people\n李白\n", ["北京", "李白"]),
    "plain, with edges": ("는␣\n는\n␣는\n␣\n", ["는␣", "는", "␣는", "␣"]),
    "plain, saved by Excel": ('"a,b"\t\n"5"""\t\n猫\t\n', ["a,b", '5"', "猫"]),
    "titled": ("My words\nWord\n云计算\n小米 14\n", ["云计算", "小米␣14"]),
    "jieba": (
        "云计算 5\n创新办 3 i\n凱特琳 nz\n台中\nNew York 3 ns\n好用  7  custom\n",
        ["云计算 5", "创新办 3 i", "凱特琳 nz", "台中", "New␣York 3 ns", "好用 7 custom"],
    ),
    "jieba, with no tags": ("word 9\n电影　5\n", ["word 9", "电影 5"]),
    "jieba, with a header": ("word freq tag\n电影 5 n\n", ["电影 5 n"]),
    "HanLP": ("电影 n 5\n希望 v 386 n 96\n攻城狮\n单身狗 nz\n", ["电影 5 n", "希望 482 v", "攻城狮", "单身狗 nz"]),
    "HanLP, with tabs": ("词语\tn\t5\n希望\tv\t386\tn\t96\n电影 n 2\n", ["词语 5 n", "希望 482 v", "电影 2 n"]),
    "HanLP's CSV": ("New York,ns,3\n电影,n,5\n", ["New␣York 3 ns", "电影 5 n"]),
    "pkuseg": ("电影\tn\n手机\n", ["电影 n", "手机"]),
    "THUOCL": ("word \t 12\n字符串 \t 395499\n", ["word 12", "字符串 395499"]),
    "Rime": ("你好\tni hao\t12\n世界\tshi jie\t3\n", ["你好 12", "世界 3"]),
    "Kiwi": (
        "#주석\n키위\tNNP\t-5.0\n사겼다\t사귀/VV + 었/EP + 다/EF\t1\n요$\t용/EF\t-5\nWord\tSL\n",
        ["키위 NNP", "사겼다 VV+EP+EF", "Word SL"],
    ),
    "IPADIC": (
        '猫,1,1,10,名詞,一般,*,*,*,*,猫,ネコ,ネコ\nWord,1,1,5,名詞,固有名詞,組織,*,*,*,Word,ワード,ワード\n"a,b",,,9,記号\n',
        ["猫 名詞-一般", "Word 名詞-固有名詞-組織", "a,b 記号"],
    ),
    "IPADIC, from Word": ('Word,1,1,5,名詞,一般\n5",1,1,5,名詞,数\n', ["Word 名詞-一般", '5" 名詞-数']),
    "IPADIC, the cheapest entry": ("が,1,1,900,接続詞,*\nが,2,2,-30,助詞,格助詞\n", ["が 助詞-格助詞"]),
    "UniDic": (
        '回る,1,1,9,動詞,一般,*,*,五段-ラ行,終止形-一般,マワル,回る,"1,2"\n猫,1,1,9,名詞,普通名詞,一般,*,*,*,ネコ\n',
        ["回る 動詞-一般", "猫 名詞-普通名詞-一般"],
    ),
    "mecab-ko-dic": ("서울,1,2,3,NNP,지명,T,서울,*,*,*,*\n갔,,,,VV+EP,*,T,갔\n", ["서울 NNP", "갔 VV+EP"]),
    "Sudachi V0": (
        "iphone,1,1,9,iPhone,名詞,固有名詞,一般,*,*,*,アイフォーン,iPhone,*,A,*,*,*\n"
        "a\\u002cb,1,1,9,A\\u002cB,名詞,普通名詞,一般,*,*,*,*,*,*,A,*,*,*\n",
        ["iPhone 名詞-固有名詞-一般", "A,B 名詞-普通名詞-一般"],
    ),
    "Sudachi V1": (
        "Cost,Index_Form,LeftId,RightId,Headword,POS1,POS2,POS3,POS4,POS5,POS6\n"
        "9,iphone,1,1,iPhone,名詞,固有名詞,一般,*,*,*\n9,回る,1,1,,動詞,一般,*,*,五段-ラ行,終止形-一般\n",
        ["iPhone 名詞-固有名詞-一般", "回る 動詞-一般"],
    ),
    "kuromoji": (
        "#コメント\nWord,Word,ワード,カスタム名詞\n関西空港,関西 空港,カンサイ クウコウ,地名\n#a,b\n",
        ["Word カスタム名詞", "関西空港 地名"],
    ),
    "Lindera": ("推し活,カスタム名詞,オシカツ\n", ["推し活 カスタム名詞"]),
    "nori": ("#명사\nc++\n세종시 세종 시\n세종 # 왕\n대한민국 대한 민국#나라\n", ["c++", "세종시", "세종", "대한민국"]),
    "Chinese header": ('词语,词频,词性\n电影,"1,200",n\n手机,,\n', ["电影 1200 n", "手机"]),
    "Japanese header": ("一覧\n\n頻度\t単語\n3\t猫\n4\t猫\n", ["猫 7"]),
    "other columns": ("Score;Word\n1;云计算\n2;word\n", ["云计算", "word"]),
    "the commonest entry": ("word,tag,count\n会,n,2\n会,v,9\n", ["会 11 v"]),
    "no header": ("电影,5\n手机,3\n", ["电影 5", "手机 3"]),
    "full-width commas": ("电影，5\n手机，3\n", ["电影 5", "手机 3"]),
}


@pytest.mark.parametrize("name", LISTS)
def test_lists_are_read_as_they_are(name, tmp_path):
    content, expected = LISTS[name]
    assert entries(written(tmp_path / "list.txt", content)) == expected


def test_a_product_in_a_plain_list_keeps_its_number(tmp_path):
    with pytest.warns(WneWarning, match="row 2: '小米 14' is read as one word"):
        assert entries(written(tmp_path / "a", "华为\n小米 14\n苹果\n")) == ["华为", "小米␣14", "苹果"]
    others = "".join(f"词{number}\n" for number in range(200))
    assert entries(written(tmp_path / "a", f"小米 14\n维生素 c\n{others}"))[:2] == ["小米␣14", "维生素␣c"]


@pytest.mark.parametrize(
    ("content", "cause", "column", "expected"),
    [
        ("名称,热度\n电影,5\n手机,3\n", "'名称', '热度'", "名称", ["电影", "手机"]),
        ("名称\t热度\n电影\t5\n手机\t3\n", "'名称', '热度'", "1", ["电影", "手机"]),
        ("1\t电影\n2\t手机\n", "no column is named word", "2", ["电影", "手机"]),
        ("film,电影\nphone,手机\n", "no column is named word", "2", ["电影", "手机"]),
        ("  12 电影\n   3 手机\n", "numbers beside its word", "2", ["电影", "手机"]),
        ("电影 0.1 -0.2\n手机 0.3 0.4\n", "numbers beside its word", "1", ["电影", "手机"]),
        ("小米 14\n云计算 5\n台中\n", "row 1: '小米 14' may be one word", "1", ["小米", "云计算", "台中"]),
        ("词表\nword\n电影\n", "may be a header or an entry", "word", ["电影"]),
    ],
)
def test_an_unclear_list_is_refused_until_its_column_is_named(content, cause, column, expected, tmp_path):
    path = written(tmp_path / "list.txt", content)
    with pytest.raises(WneError, match=f"list.txt: .*{cause}.*--known-column"):
        entries(path, prefix="known")
    assert entries(path, column=column) == expected
    for wrong in ("9", "词"):
        with pytest.raises(WneError):
            entries(path, column=wrong)
